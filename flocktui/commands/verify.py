"""flocktui verify."""

from pathlib import Path

from engine.store.discover import discover
from engine.store.read import UnreadableError
from engine.verify import checkers, sample

from ..text import printable
from .progress import with_progress


def verify(results: Path, size: int | None) -> bool:
    """Checks `size` runs of each current run file, or all. Returns whether all is well."""
    collections = discover(results)
    faults = [collection.problem for collection in collections if collection.problem]
    faults += [
        f"{found.folder}: the workflow has not finished this study."
        for found in collections
        if not found.finished
    ]
    for fault in faults:
        print(printable(fault))
    files = [checker for collection in collections for checker in checkers(collection)]
    checked = differing = 0
    for number, file in enumerate(files, 1):
        try:
            runs, wrong = sample(file.runs(), size), 0
            for run in with_progress(runs, f"File {number} of {len(files)}"):
                if names := file.differences(run):
                    print(f"{printable(file.path)}: run {run} DIFFERS in {', '.join(names)}")
                    wrong += 1
            same = f"{len(runs) - wrong} of {len(runs)} the same"
            print(f"[{number}/{len(files)}] {printable(file.path)}: {same}", flush=True)
            checked, differing = checked + len(runs), differing + wrong
        except UnreadableError as error:
            faults.append(str(error))
            print(f"[{number}/{len(files)}] {printable(error)}")
    others = f" Other faults: {len(faults)}." if faults else ""
    print(f"Runs simulated again: {checked:,}. Differing: {differing:,}.{others}")
    return not differing and not faults
