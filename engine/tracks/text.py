"""Reads a text file as a table of strings, whatever its separator and its preamble."""

import csv
import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO

import pandas as pd

from ..support.inputs import InputError
from .columns import Chosen, has_positions

_SEPARATORS = "\t;,| "
_COMMENTS = "#%"
_LINES_SEARCHED, _LONGEST_LINE = 1000, 100_000
_FIELDS_AT_ONCE = 500_000


class TableHeader(NamedTuple):
    names: list[str]
    separator: str
    line: int


def _open_text(path: Path) -> TextIO:
    """Open a text file in its detected encoding, and replace bytes that cannot be decoded.

    Such bytes do no harm in a title, and are refused later where they matter.
    """
    with path.open("rb") as file:
        return path.open(encoding=json.detect_encoding(file.read(4)), errors="replace")


def find_header(path: Path, chosen: Chosen) -> TableHeader:
    """Find the header: the last line before the data that names the position columns.

    If no line names them, the line with the most fields is taken.
    """
    with _open_text(path) as file:
        lines = list(islice(iter(lambda: file.readline(_LONGEST_LINE), ""), _LINES_SEARCHED))
    if any("\0" in line for line in lines[:20]):
        raise InputError("it is not a table in plain text. Save it as CSV.")
    found, others = None, []
    for number, line in enumerate(lines, 1):
        text = line.strip("\n").lstrip(f"{_COMMENTS} ")
        candidates = [TableHeader(_fields(text, mark), mark, number) for mark in _SEPARATORS]
        fitting = [header for header in candidates if has_positions(header.names, chosen)]
        is_comment = line.lstrip().startswith(tuple(_COMMENTS))
        if fitting and not (found and is_comment and fitting[0].separator == " "):
            found = max(fitting, key=lambda header: (header.separator != " ", len(header.names)))
        elif found and text.strip() and not is_comment:
            break
        others += [header for header in candidates[:-1] if len(header.names) > 1]
    if found or others:
        return found or max(others, key=lambda header: len(header.names))
    raise InputError("it has no header with columns such as bird, time, x and y.")


def _fields(line: str, separator: str) -> list[str]:
    fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [field.strip() for field in fields]


def rows(path: Path, header: TableHeader) -> Iterator[pd.DataFrame]:
    """Yield the rows in chunks, indexed by line number and column number.

    Comments and repeats of the header are left out.
    """
    width = len(header.names)
    with _open_text(path) as file:
        for _ in range(header.line):
            file.readline()
        try:
            for part in pd.read_csv(
                file,
                sep=r"\s+" if header.separator == " " else header.separator,
                names=range(width + 8),  # pandas would silently drop any fields beyond `names`
                index_col=False,
                dtype=object,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                chunksize=_FIELDS_AT_ONCE // width,
            ):
                part.index += header.line + 1
                yield _data_rows(part, header)
        except pd.errors.EmptyDataError:
            return
        except pd.errors.ParserError as error:
            raise InputError(f"counting from line {header.line + 1}: {error}".strip()) from None


def _data_rows(part: pd.DataFrame, header: TableHeader) -> pd.DataFrame:
    width = len(header.names)
    first = part[0].to_numpy()
    odd = [word for word in pd.unique(first) if word[:1] in _COMMENTS or word == header.names[0]]
    suspects = part[part[0].isin(odd)]
    is_repeat = (suspects.iloc[:, 1:width] == header.names[1:]).all(axis=1)
    # A bird may be called #7, and then its row has every field.
    is_comment = (suspects[0] != "") & suspects[0].str[:1].isin([*_COMMENTS])
    is_comment &= ~suspects.iloc[:, 1:width].apply(_is_number).any(axis=1)
    part = part.drop(suspects.index[is_repeat | is_comment])
    for line in part.index[(part.iloc[:, width:].to_numpy() != "").any(axis=1)][:1]:
        raise InputError(
            f"line {line} has more fields than the header's {width}. Decimal commas need "
            "semicolons or tabs between the fields."
        )
    return part


def _is_number(words: pd.Series) -> pd.Series:
    return words.str.fullmatch(r"[-+]?[\d.,]*\d").astype(bool)
