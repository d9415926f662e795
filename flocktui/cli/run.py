"""flocktui run: the Snakemake workflow, from any folder."""

import os
import subprocess
import sys
from argparse import ArgumentError, ArgumentParser
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn

import yaml

from flocktui.engine.support.inputs import InputError
from flocktui.engine.workflow.config_keys import STUDY

from ..data.extras import require_extra
from ..data.shipped import SHIPPED_STUDIES, WORKFLOW, names_a_study, shipped_studies

_SNAKEMAKE = (
    "from flocktui.engine.support.process import tune_process; tune_process(); "
    "from snakemake.cli import main; main()"
)
_DEFAULT_NAME = "study"
_USUAL_OPTIONS = ("--cores", "--dry-run")
_TAKE_A_YAML_FILE = ("--profile", "--workflow-profile", "--report-metadata")


def run(
    study: str | PathLike[str] | Mapping[str, Any] = "thesis",
    *,
    cores: int | None = None,
    **overrides: object,
) -> Path:
    """Run a study, as `flocktui run` does.

    Parameters
    ----------
    study : str, path or dict, optional
        A YAML file, the name of a study that comes with flocktui, or a dict with the keys of such
        a file. A dict's `name` is "study" by default, and it may name a model that is defined here.
    cores : int, optional
        By default, all.
    **overrides
        `name`, `seed`, `runs`, `steps`, `trajectories` or `window`, in place of the study's own.

    Returns
    -------
    pathlib.Path
        The folder of the results. If the study fails, ValueError is raised.

    Examples
    --------
    >>> sweeps = {"a": {"birds": 5, "steps": 50}}
    >>> flocktui.run({"name": "mine", "runs": 2, "indicators": ["leaders"], "sweeps": sweeps})
    mine: 2 runs in 1 cell...
    PosixPath('results/mine')
    """
    from flocktui.engine.store.layout import RESULTS
    from flocktui.engine.study.document import name_of_study

    if isinstance(study, Mapping):
        return RESULTS / _run_dict({"name": _DEFAULT_NAME, **study}, cores, overrides)
    path = Path(study).expanduser()
    name = name_of_study(find_study(str(path)), overrides.get("name"))
    run_snakemake(path, cores, overrides)
    return RESULTS / name


def _run_dict(study: dict[str, Any], cores: int | None, overrides: dict[str, object]) -> str:
    """Run a study through a file in the working folder, and return its name."""
    from flocktui.engine.support.names import study_name
    from flocktui.engine.workflow import from_python

    name, text = study_name(str(overrides.get("name", study["name"]))), from_python.as_yaml(study)
    require_writable([])
    path = Path(f".flocktui-{name}.yaml")  # the same each time, or the report would be made again
    path.write_text(text, encoding="utf-8")

    def reworded(message: str) -> str:
        return message.replace(f"{path}: ", "").replace(str(path), "this dict")

    try:
        if from_python.needs_this_process(study):
            _run_here(path, overrides)
        else:
            run_snakemake(path, cores, overrides, reworded)
    except InputError as error:
        raise InputError(reworded(str(error))) from error.__cause__
    finally:
        path.unlink(missing_ok=True)
    return name


def _run_here(path: Path, overrides: Mapping[str, object]) -> None:
    from flocktui.engine.store.layout import RESULTS
    from flocktui.engine.study.resolve import read_study
    from flocktui.engine.workflow.in_process import run_in_this_process
    from flocktui.engine.workflow.plan import Plan

    plan = Plan(read_study(path, overrides), RESULTS, SHIPPED_STUDIES, cores=1)
    if notices := run_in_this_process(plan):
        print(notices, file=sys.stderr)
    print(plan.jobs.report_message())


def run_snakemake(
    study: Path,
    cores: int | None,
    overrides: Mapping[str, object],
    reworded: Callable[[str], str] = str,
) -> None:
    arguments = [f"--configfile={study}", f"--cores={cores or 'all'}"]
    arguments += [f"--config={key}={value}" for key, value in overrides.items()]
    lines = []
    with subprocess.Popen(
        snakemake_command(arguments), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            for line in process.stdout or ():  # through print, so that a notebook shows it
                lines.append(line)
                print(reworded(line), end="", flush=True)
        except BaseException:
            process.terminate()
            raise
    if process.returncode:
        raise InputError("".join(lines[-30:]).strip())


def become_snakemake(arguments: list[str], *, slurm: bool) -> NoReturn:
    """Replace this process with Snakemake, which then gets the signals and sets the exit status."""
    os.execv(sys.executable, snakemake_command(arguments, slurm=slurm))


def snakemake_command(arguments: list[str], *, slurm: bool = False) -> list[str]:
    study, settings, options = _split_arguments(arguments)
    _require_known_options(options)
    require_writable(options)
    if slurm:
        require_extra("slurm", "--slurm")
    profiles = WORKFLOW / "profiles"
    defaults = yaml.safe_load((profiles / "default" / "config.yaml").read_bytes())
    return [
        *(sys.executable, "-P", "-c", _SNAKEMAKE),
        *("--config", f"{STUDY}={study.absolute()}", *settings),
        *("--snakefile", str(WORKFLOW / "Snakefile")),
        *("--workflow-profile", "none"),  # else Snakemake may pick up a user's profiles/ folder
        *(("--profile", str(profiles / "slurm")) if slurm else ("--cores", "all")),
        *(f"--{key}" if value is True else f"--{key}={value}" for key, value in defaults.items()),
        *options,
    ]


def _require_known_options(options: list[str]) -> None:
    """Refuse an unknown option, which Snakemake would answer with the whole of its usage."""
    if all(word.partition("=")[0] in _USUAL_OPTIONS for word in options if word.startswith("--")):
        return
    from snakemake.cli import get_argument_parser  # slow to import

    if unknown := get_argument_parser().parse_known_args(options)[1]:
        raise InputError(
            f"{unknown[0]} is no option of `flocktui run` or of Snakemake. Settings go in the "
            "study's file, and a few may be given as in --config runs=50."
        )


def require_writable(options: list[str]) -> None:
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--directory", "-d", nargs="?", type=Path, default=Path())
    folder = parser.parse_known_args(options)[0].directory or Path()
    for path in (folder / ".snakemake", folder):
        if path.exists():
            if not os.access(path, os.W_OK):
                raise InputError(
                    f"{path.absolute()} is read-only, and a study keeps its results and logs in "
                    "the folder that it is run from. Run it from a folder of your own."
                )
            return


def _split_arguments(arguments: list[str]) -> tuple[Path, list[str], list[str]]:
    """Split arguments into the study, the --config settings and Snakemake's other options."""
    parser = ArgumentParser(add_help=False, exit_on_error=False)
    parser.add_argument("--config", "-C", nargs="*", action="extend", default=[])
    parser.add_argument("--configfile", "--configfiles", nargs="+", action="extend", default=[])
    try:
        ours, rest = parser.parse_known_args(arguments)
    except ArgumentError as error:
        raise InputError(f"{error}.") from None
    settings = [word for word in ours.config if "=" in word]
    studies = ours.configfile + [word for word in ours.config if "=" not in word]
    options: list[str] = []
    for word in set(studies) - set(ours.configfile):
        if not names_a_study(word):
            raise InputError(f"--config takes KEY=VALUE, as in runs=50, and not {word}.")
    for before, word in zip(["", *rest], rest, strict=False):
        is_named = names_a_study(word) and before not in (*_TAKE_A_YAML_FILE, "--directory", "-d")
        is_study = not word.startswith("-") and (is_named or [word] == arguments[:1])
        (studies if is_study else options).append(word)
    if "--wingspan" in (word.partition("=")[0] for word in options) or any(
        map(_is_a_table, studies)
    ):
        raise InputError(
            "`flocktui run` takes a study, so play tracks with `flocktui browse FILE --wingspan "
            "METRES`, or for a report give the same arguments to `flocktui fit`."
        )
    if len(studies) > 1:
        raise InputError("Give one study at a time: studies are not merged.")
    return find_study(studies[0]) if studies else shipped_studies()["thesis"], settings, options


def _is_a_table(word: str) -> bool:
    return word.lower().endswith((".csv", ".tsv", ".xlsx", ".nc", ".gz", ".zip"))


def find_study(name: str) -> Path:
    if Path(name).is_file():
        return Path(name)
    if name not in shipped_studies():
        raise InputError(
            f"{name}: no such file. These studies come with flocktui: "
            f"{', '.join(shipped_studies())}."
        )
    return shipped_studies()[name]
