"""flocktui verify: checks stored results by measuring and simulating them again."""

from functools import partial
from pathlib import Path

from flocktui.engine.api.verify import derived_faults, file_checks
from flocktui.engine.store.discover import discover
from flocktui.engine.support.inputs import InputError

from ..render.text import printable
from .progress import with_progress


def verify(results: Path, size: int | None) -> bool:
    """Check the stored results, and return whether they all pass.

    `size` runs of each current run file are simulated again, or every run if `size` is None.
    """
    collections = discover(results)
    faults = [found.problem for found in collections if found.problem]
    faults += [fault for found in collections for fault in derived_faults(found)]
    for fault in faults:
        print(printable(fault))
    unchecked = [
        f"format 1 has no checksums, so nothing in {found.folder} that was made from the run files"
        for found in collections
        if found.finished and not all(found.finished.derived.values())
    ]
    checks = [check for found in collections for check in file_checks(found)]
    measured = simulated = differing = 0
    for number, check in enumerate(checks, 1):
        path, heading = printable(check.path), f"[{number}/{len(checks)}]"
        try:
            found = check.findings(
                size, partial(with_progress, heading=f"File {number} of {len(checks)}")
            )
        except InputError as error:
            faults.append(str(error))
            print(heading, printable(error))
            continue
        for run, names in sorted(found.differing.items()):
            print(f"{path}: run {run} DIFFERS in {printable(', '.join(names))}")
        same = found.measured - len(found.differing)
        counts = f"{same:,} of {found.measured:,} the same, {found.simulated:,} simulated again"
        print(f"{heading} {path}: {counts}", flush=True)
        measured, simulated = measured + found.measured, simulated + found.simulated
        differing, unchecked = differing + len(found.differing), unchecked + found.unchecked
    for what in dict.fromkeys(unchecked):
        print(f"Not checked: {printable(what)}.")
    others = f" Other faults: {len(faults)}." if faults else ""
    print(
        f"Runs read and measured again: {measured:,}. Simulated again: {simulated:,}. "
        f"Differing: {differing:,}.{others}"
    )
    return not differing and not faults
