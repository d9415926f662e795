"""flocktui export: a study's runs, or one run's positions, as CSV."""

import sys
from collections.abc import Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TextIO, cast

import numpy as np
import pandas as pd

from flocktui.engine.api.table import cell_tables, track_table
from flocktui.engine.store.discover import study_at
from flocktui.engine.support.files import replacing
from flocktui.engine.support.inputs import InputError, invalid_value_message, join_with_or
from flocktui.engine.support.spreadsheets import csv_field

from ..data.assignments import assignments
from ..render.text import printable
from .finding import find_run, require_no_input
from .outputs import is_exported, require_replaceable

_ROWS_AT_ONCE = 50_000


def export(
    path: Path, run: int | None, parameters: list[str], output: Path | None, *, force: bool
) -> None:
    if output and output.suffix.lower() != ".csv":
        raise InputError(invalid_value_message("--output", str(output), "a .csv file"))
    if output:
        require_no_input(output, path, parameters)
    tables: Iterable[pd.DataFrame]
    if run is None and path.is_dir():
        given = assignments(parameters)
        manifest = study_at(path).finished
        if (
            manifest
            and manifest.analyses
            and manifest.listed
            and not given.keys() & {"analysis", "sweep"}
        ):
            names = printable(join_with_or(manifest.analyses))
            print(
                f"The runs of analyses are left out. For those, add --analysis {names}.",
                file=sys.stderr,
            )
        tables = cell_tables(path, given.pop("sweep", None), given.pop("per", "flock"), given)
    elif any(word.partition("=")[0] in ("--per", "per") for word in parameters):
        raise InputError(
            "--per is for all the runs of a study, so it cannot go with --run or a file."
        )
    else:
        replay = find_run(path, run, parameters)
        if replay.only_the_end:
            raise InputError(replay.why_no_frames)
        tables = [track_table(replay.run)]
    if output is None:
        _write(tables, sys.stdout)
        return
    tables = iter(tables)
    first = next(tables)
    require_replaceable(output, "export", partial(is_exported, list(first)), force=force)
    with (
        replacing(output) as unfinished,
        unfinished.open("w", encoding="utf-8", newline="") as text,
    ):
        rows = _write(chain([first], tables), text)
    print(f"Wrote {printable(output)}: {rows:,} rows.")


def _write(tables: Iterable[pd.DataFrame], text: TextIO) -> int:
    rows = 0
    for index, table in enumerate(tables):
        if not index:
            print(",".join(map(csv_field, table.columns)), file=text)
        for start in range(0, len(table), _ROWS_AT_ONCE):
            columns = (
                _fields(column) for _, column in table[start : start + _ROWS_AT_ONCE].items()
            )
            print("\n".join(map(",".join, zip(*columns, strict=True))), file=text)
        rows += len(table)
    return rows


def _fields(column: pd.Series) -> list[str]:
    """A column as CSV fields. Unlike `to_csv`, this formats each distinct value only once."""
    codes, values = column.factorize()
    is_number = values.dtype.kind in "fiub"
    fields = [*map(str if is_number else csv_field, values.tolist()), ""]  # NaN has the code -1
    return cast(list[str], np.array(fields, object)[codes].tolist())
