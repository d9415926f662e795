"""Reads text as a table of strings, whatever its separator and its preamble."""

import csv
import io
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TextIO

import numpy as np
import pandas as pd

from ..support.inputs import InputError
from .columns import Chosen, has_positions, numbered_positions
from .files import Opener
from .other_formats import DEEPLABCUT, other_format
from .wide import is_wide

_SEPARATORS = "\t;,| "
_COMMENTS = "#%"
_LINES_SEARCHED, _CHARACTERS_SEARCHED = 1000, 500_000
_FIELDS_AT_ONCE = 600_000
_SPARE_FIELDS = 8  # pandas would silently drop any fields beyond those that it is told of
_NUMBER = re.compile(r"[-+−]?[\d.,]*\d\.?(e[-+]?\d+)?|nan?", re.IGNORECASE)
_STRAY_QUOTE = 'has a quotation mark (") that it does not close, as a ditto mark is. Remove it.'


class TableHeader(NamedTuple):
    names: list[str]
    separator: str
    line: int
    """The number of the last line before the data."""


class NoRowsError(InputError):
    """The file has nothing to read. Among other files it is only left out."""


def _open_text(opener: Opener) -> TextIO:
    """Open a text file in its detected encoding, and replace bytes that cannot be decoded.

    Such bytes do no harm in a title, and are refused later where they matter.
    """
    with opener() as file:
        return io.TextIOWrapper(opener(), json.detect_encoding(file.read(4)), errors="replace")


def find_header(opener: Opener, chosen: Chosen) -> TableHeader:
    with _open_text(opener) as file:
        lines = file.read(_CHARACTERS_SEARCHED).split("\n")[:_LINES_SEARCHED]
    if any("\0" in line for line in lines[:20]):
        raise InputError("it is not a table in plain text. Save it as CSV.")
    if re.match(r"scorer\W", lines[0]):
        raise InputError(DEEPLABCUT)
    if not "".join(lines).strip():
        raise NoRowsError("it is empty.")
    lines = _unwrapped(lines)
    if positions := numbered_positions(chosen):
        return _before_numbers(lines, positions)
    return _naming_positions(lines, chosen)


def _unwrapped(lines: list[str]) -> list[str]:
    """Join a header whose names have line breaks in quotes, and put it on its last line."""
    lines = list(lines)
    for first, line in enumerate(lines):
        if line.count('"') % 2:
            quotes = np.cumsum([later.count('"') for later in lines[first:]])
            count = 1 + int(np.argmin(quotes % 2))
            joined = " ".join(lines[first : first + count])
            if not any(map(_NUMBER.fullmatch, re.split(f"[{_SEPARATORS.strip(' ')}]", joined))):
                lines[first : first + count] = [*[""] * (count - 1), joined]
    return lines


def _naming_positions(lines: Sequence[str], chosen: Chosen) -> TableHeader:
    """The last line before the data that names the position columns.

    If no line names them, the line with the most fields is taken.
    """
    found, others = None, []
    for number, line in enumerate(lines, 1):
        candidates = [TableHeader(_names(line, mark), mark, number) for mark in _SEPARATORS]
        fitting = [
            header
            for header in candidates
            if has_positions(header.names, chosen) or is_wide(header.names, chosen)
        ]
        if fitting and not (found and _is_comment(line) and fitting[0].separator == " "):
            found = max(fitting, key=lambda header: (header.separator != " ", len(header.names)))
        elif found and line.strip() and not _is_comment(line):
            break
        others += [header for header in candidates[:-1] if len(header.names) > 1]
    if not found and (markup := re.match(r'\s*(<[?!\w])|[\s\[]*\{\s*"', "".join(lines[:5]))):
        raise InputError(other_format(".xml" if markup[1] else ".json"))
    found = found or max(others, key=lambda header: len(header.names), default=None)
    if not found or 2 * sum(bool(_NUMBER.fullmatch(name)) for name in found.names) >= len(
        found.names
    ):
        raise InputError(
            "it has no header with columns such as bird, time, x and y. Give the columns by their "
            "numbers, from 1, as in columns: {bird: 1, time: 2, x: 3, y: 4}"
        )
    return found


def _before_numbers(lines: Sequence[str], positions: list[int]) -> TableHeader:
    """Finds where these columns begin to hold numbers. The line before may name them."""
    for number, line in enumerate(lines):
        if _is_comment(line):
            continue
        for mark in _SEPARATORS:
            fields = _fields(line, mark)
            if len(fields) > max(positions) and all(
                _NUMBER.fullmatch(fields[i]) for i in positions
            ):
                above = (_names(earlier, mark) for earlier in reversed(lines[:number]))
                fitting = (row for row in above if len(row) == len(fields) and row[positions[0]])
                numbers = [f"column {index + 1}" for index in range(len(fields))]
                return TableHeader(next(fitting, numbers), mark, number)
    raise InputError(f"no line has numbers in columns {positions[0] + 1} and {positions[1] + 1}.")


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(tuple(_COMMENTS))


def _names(line: str, separator: str) -> list[str]:
    return _fields(line.lstrip(f"{_COMMENTS} "), separator)


def _fields(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == " " else line
    try:
        fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:  # a field is too long, so this is not the separator
        return []
    return [field.strip() for field in fields]


def rows(opener: Opener, header: TableHeader) -> Iterator[pd.DataFrame]:
    """Yield the rows in chunks, indexed by line number and column number.

    Comments and repeats of the header are left out.
    """
    width = len(header.names)
    with _open_text(opener) as file:
        for _ in range(header.line):
            file.readline()
        try:
            chunks = pd.read_csv(
                file,
                sep=r"\s+" if header.separator == " " else header.separator,
                names=range(width + _SPARE_FIELDS),
                index_col=False,
                dtype=object,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                chunksize=max(1, _FIELDS_AT_ONCE // (width + _SPARE_FIELDS)),
            )
            while (chunk := _next_chunk(chunks)) is not None:
                chunk.index = (chunk.index + header.line + 1).rename("line")
                yield _data_rows(chunk, header)
        except pd.errors.EmptyDataError:
            return
        except pd.errors.ParserError as error:
            raise InputError(_parser_fault(str(error), header)) from None


def _next_chunk(chunks: Iterator[pd.DataFrame]) -> pd.DataFrame | None:
    with warnings.catch_warnings():  # `_data_rows` judges a first line with too many fields
        warnings.simplefilter("ignore", pd.errors.ParserWarning)
        return next(chunks, None)


def _parser_fault(message: str, header: TableHeader) -> str:
    """Reword the error of pandas, which counts lines from the header."""
    if match := re.search(r"EOF inside string starting at row (\d+)", message):
        return f"line {header.line + 1 + int(match[1])} {_STRAY_QUOTE}"
    if match := re.search(r"fields in line (\d+)", message):
        return _too_many_fields(header.line + int(match[1]), header)
    return f"counting from line {header.line + 1}: {message}".strip()


def _too_many_fields(line: int, header: TableHeader) -> str:
    advice = ""
    if header.separator == ",":
        advice = "Decimal commas need semicolons or tabs between the fields. "
    return (
        f"line {line} has more fields than the table's {len(header.names)}. {advice}"
        "If it is a comment, move it above the table."
    )


def _data_rows(part: pd.DataFrame, header: TableHeader) -> pd.DataFrame:
    width = len(header.names)
    if any("\n" in "".join(part[column].to_numpy()) for column in range(width)):
        _require_no_row_in_quotes(part, header)
    firsts = pd.unique(part[0].to_numpy())
    if odd := [cell for cell in firsts if cell[:1] in _COMMENTS or cell == header.names[0]]:
        suspects = part[part[0].isin(odd)]
        is_repeat = (suspects.iloc[:, 1:width] == header.names[1:]).all(axis=1)
        is_comment = (suspects[0] != "") & suspects[0].str[:1].isin([*_COMMENTS])
        # A bird may be called #7, and then its row has every field.
        has_numbers = suspects.iloc[:, 1:width].apply(_is_number).any(axis=1)
        is_comment &= ~has_numbers | suspects[0].isin([*_COMMENTS])
        part = part.drop(suspects.index[is_repeat | is_comment])
    is_too_long = np.any([part[spare].to_numpy() != "" for spare in part.columns[width:]], axis=0)
    if is_too_long.any():
        raise InputError(_too_many_fields(part.index[is_too_long][0], header))
    return part


def _require_no_row_in_quotes(part: pd.DataFrame, header: TableHeader) -> None:
    """Refuses two ditto marks, which swallow the rows between them. A remark may span lines."""
    line_breaks = 0
    for line, *cells in part.itertuples():
        for cell in (cell for cell in cells if "\n" in cell):
            marks = re.findall(
                r"[ \t]+" if header.separator == " " else f"[{header.separator}]", cell
            )
            if len(marks) >= len(header.names) - 1 and re.search(r"\d", cell):
                raise InputError(f"line {line + line_breaks} {_STRAY_QUOTE}")
            line_breaks += cell.count("\n")


def _is_number(words: pd.Series) -> pd.Series:
    return words.str.fullmatch(r"[-+]?[\d.,]*\d").astype(bool)
