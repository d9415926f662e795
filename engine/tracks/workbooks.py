"""Reads the sheets of an Excel workbook."""

import warnings
import zipfile
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from ..support.inputs import InputError
from .settings import require_few_bytes


def visible_sheets(path: Path) -> dict[str, pd.DataFrame]:
    """The sheets that are neither hidden nor empty, with "" in an empty cell."""
    with zipfile.ZipFile(path) as archive:
        require_few_bytes(sum(member.file_size for member in archive.infolist()))
    return {name: sheet for name, sheet in _read(path).items() if not sheet.empty}


def as_text(sheet: pd.DataFrame) -> bytes:
    """A sheet as a table in text, with its rows on lines of the same numbers."""
    unwrapped = sheet.map(lambda cell: " ".join(cell.splitlines()) if type(cell) is str else cell)
    return str(unwrapped.to_csv(sep="\t", header=False, index=False)).encode()


def require_computed(path: Path, name: str, sheet: pd.DataFrame, columns: Sequence[int]) -> None:
    """Refuse a formula in these columns that has no value, which would pass for an empty cell."""
    is_empty = sheet.reindex(columns=columns, fill_value="") == ""
    if not is_empty[is_empty.index >= (~is_empty).any(axis=1).idxmax()].any(axis=None):
        return
    formulas = _read(path, name, with_formulas=True)[name].reindex(columns=columns)
    is_empty = is_empty.reindex(formulas.index, fill_value=True)
    cells = formulas.where(is_empty).stack().dropna().astype(str)
    # A formula that has "" in it may rightly give an empty cell.
    lacking = cells[cells.str.startswith("=") & ~cells.str.contains('""')]
    if len(lacking):
        raise InputError(
            f"line {lacking.index[0][0] + 1} has the formula {lacking.iloc[0]}, but not its value. "
            "Open the workbook in a spreadsheet program, and save it again."
        )


def _read(path: Path, name: str = "", *, with_formulas: bool = False) -> dict[str, pd.DataFrame]:
    """The sheet with this name, or else every visible one."""
    options = {"data_only": not with_formulas}
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # of styles and charts that it cannot keep
            pd.ExcelFile(path, "openpyxl", engine_kwargs=options) as file,
        ):
            visible = [sheet.title for sheet in file.book if sheet.sheet_state == "visible"]
            wanted = [name] if name else visible
            return dict(file.parse(wanted, header=None, dtype=object, na_filter=False))
    except (KeyError, ValueError, TypeError, IndexError, AttributeError):
        raise InputError(
            "it is not an Excel workbook, or has a part that cannot be read. If a spreadsheet "
            "program opens it, save it from there as CSV."
        ) from None
