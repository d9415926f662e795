"""The workflow's jobs. There are many and most are short, so each imports only what it needs."""

import json
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..files import lock, replacing, write_text
from ..inputs import InputError
from ..store import layout
from ..store.identity import run_file_path
from ..store.manifest import Manifest, read_manifest
from ..store.version import code_fingerprint


def main(study: str, job: str, *arguments: str) -> None:
    folder, began = Path(study), time.monotonic()
    try:
        manifest = read_manifest(folder / layout.PLAN)
        if job == "simulate":
            simulate(folder, manifest, *arguments)
        else:
            # A job that outlived its killed workflow must not write over a newer one's results.
            with lock(folder / layout.DERIVING_LOCK, wait=True):
                DERIVING_JOBS[job](folder, manifest, *arguments)
    except (InputError, OSError) as error:
        sys.exit(f"{job}: {error}")
    except RuntimeError as error:
        if not str(error).startswith("NetCDF"):
            raise
        sys.exit(f"{job}: could not write ({error}). Is the disk full?")  # it does not say why
    except KeyboardInterrupt:
        sys.exit(f"{job}: interrupted.")
    print(f"{job}: done in {time.monotonic() - began:.1f} s.")


def simulate(folder: Path, manifest: Manifest, output: str) -> None:
    from ..store.write import write_runs
    from .warm import compile_once

    planned = {folder / file.path: (cell, file) for cell, file in manifest.run_files()}
    if Path(output) not in planned:
        raise InputError(f"{output} is not part of the study that was started last.")
    cell, file = planned[Path(output)]

    def require_planned_code() -> None:
        code = code_fingerprint(type(cell.model))
        if run_file_path(cell.model, manifest.seed, code, file.runs, file.frames) != file.path:
            raise InputError("the code changed while the workflow ran. Run it again.")

    require_planned_code()
    compile_once(cell.model)
    with replacing(folder / file.path) as partial:
        write_runs(partial, cell.model, manifest.seed, file.runs, file.frames)
        require_planned_code()


def stamp(folder: Path, manifest: Manifest, output: str) -> None:
    """Remove what was derived under other stamps, so that nothing stale stays beside this one."""
    stamps = list((folder / layout.STAMPS).glob("[!.]*"))
    stale = [name for older in stamps for name in json.loads(older.read_bytes())]
    with suppress(InputError, OSError):  # a copy of the results may have left the stamps behind
        stale += _derived_files(read_manifest(folder / layout.MANIFEST))
    for path in [*(folder / name for name in stale if ".." not in Path(name).parts), *stamps]:
        if path.is_relative_to(folder):
            path.unlink(missing_ok=True)
    write_text(Path(output), json.dumps(_derived_files(manifest)))


def _derived_files(manifest: Manifest) -> list[str]:
    from ..report.contents import report_files

    return layout.gathered_files(manifest.sweeps) + report_files(manifest)


def gather(folder: Path, manifest: Manifest) -> None:
    from ..store.gather import gather

    gather(folder, manifest)


def report(folder: Path, manifest: Manifest, cores: str) -> None:
    from ..report.build import build_report

    build_report(folder, manifest, int(cores))


DERIVING_JOBS: dict[str, Callable[..., None]] = {"stamp": stamp, "gather": gather, "report": report}
