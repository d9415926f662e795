"""Finds the tables in files, a DataFrame or a Dataset, and checks their size before parsing."""

import io
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

import pandas as pd
import xarray as xr

from ..core.setup import Observation
from ..support.inputs import InputError, error_context, join_with_or
from .columns import AXES, Chosen, height_columns
from .datasets import as_dataset, observation_of, open_dataset, table_of_dataset
from .files import Opener, count_bytes_and_lines, naming_damage, opener_of
from .layout import Layout
from .numbers import is_missing
from .settings import bird_names, require_few_birds, require_few_fixes, short_names
from .text import NoRowsError, find_header, rows
from .workbooks import as_text, require_computed, visible_sheets

Given: TypeAlias = list[Path] | pd.DataFrame | xr.Dataset | xr.DataArray


class Source(NamedTuple):
    label: str
    """What messages call it."""
    name: str
    """What notes call it. They are stored, so it must not depend on where the file lies."""
    bird: str
    """The name of its bird, if no column names one."""
    layout: Layout | None = None
    """Its columns, or None for an empty file."""
    chunks: Callable[[], Iterable[pd.DataFrame]] = tuple
    rows: int = 0
    separator: str = ","
    row_word: str = "line"
    observation: Observation | None = None
    """How a flight of ours was read before."""


def sources_of(given: Given, chosen: Chosen, keypoint: str | None) -> list[Source]:
    if isinstance(given, list):
        sources = _of_files(given, chosen, keypoint)
    else:
        label = "The table" if isinstance(given, pd.DataFrame) else "The dataset"
        with error_context(label):
            source = Source(label, label.lower(), "bird")
            if isinstance(given, pd.DataFrame):
                sources = [_in_memory(source, given, chosen)]
            else:
                dataset = as_dataset(given) if isinstance(given, xr.DataArray) else given
                sources = [_of_dataset(source, dataset, chosen, keypoint)]
    layouts = [(source.rows, source.layout) for source in sources if source.layout]
    require_few_birds(max((len(layout.birds) for _, layout in layouts), default=0))
    require_few_fixes(sum(count * layout.fixes_in_a_row for count, layout in layouts))
    return sources


def _of_files(paths: list[Path], chosen: Chosen, keypoint: str | None) -> list[Source]:
    sources, unpacked = [], 0
    for path, name, bird in zip(paths, short_names(paths), bird_names(paths), strict=True):
        source = Source(str(path), name, bird)
        with error_context(path), naming_damage():
            if path.suffix.lower() == ".nc":
                with open_dataset(path) as dataset:
                    sources.append(_of_dataset(source, dataset, chosen, keypoint))
                continue
            if path.suffix.lower() == ".xlsx":
                sources.append(_of_workbook(source, path, chosen))
                continue
            opener = opener_of(path)
            size, lines = count_bytes_and_lines(opener, unpacked)
            unpacked += size
            sources.append(_of_text(source, opener, lines, chosen))
    return sources


def _of_text(source: Source, opener: Opener, lines: int, chosen: Chosen) -> Source:
    try:
        header = find_header(opener, chosen)
    except NoRowsError:
        return source
    chunks = partial(rows, opener, header)
    return source._replace(
        layout=_layout(header.names, chunks, chosen),
        chunks=chunks,
        rows=lines - header.line,
        separator=header.separator,
    )


def _of_workbook(source: Source, path: Path, chosen: Chosen) -> Source:
    """The only visible sheet that holds tracks. If none does, the largest gives the reason."""
    sheets = visible_sheets(path)

    def of_sheet(name: str) -> Source:
        opener = partial(io.BytesIO, as_text(sheets[name]))
        return _of_text(source, opener, len(sheets[name]), chosen)

    def holds_tracks(name: str) -> bool:
        with suppress(InputError):
            return _has_positions(of_sheet(name))
        return False

    names = list(filter(holds_tracks, sheets)) if len(sheets) > 1 else []
    if len(names) > 1:
        raise InputError(
            f"the tracks could be on the sheet {join_with_or(names)}. Hide the others, or save "
            "that sheet as CSV."
        )
    if not sheets:
        return source
    name = names[0] if names else max(sheets, key=lambda name: sheets[name].size)
    found = of_sheet(name)
    if found.layout:
        require_computed(path, name, sheets[name], [index for _, index in found.layout.columns()])
    return found


def _has_positions(source: Source) -> bool:
    """Whether any row has a number for a position, unlike a sheet that explains the columns."""
    if source.layout is None:
        return False
    index = next(index for role, index in source.layout.columns() if role in AXES)
    return any(chunk[index].str.match(r"[-+−]?[\d.,]+(e|$)").any() for chunk in source.chunks())


def _of_dataset(
    source: Source, dataset: xr.Dataset, chosen: Chosen, keypoint: str | None
) -> Source:
    table = table_of_dataset(dataset, chosen, keypoint)
    return _in_memory(source._replace(observation=observation_of(dataset)), table, chosen)


def _in_memory(source: Source, table: pd.DataFrame, chosen: Chosen) -> Source:
    table = table.reset_index(drop=not any(table.index.names))
    headers = [
        "_".join(filter(None, map(str, name))) if isinstance(name, tuple) else str(name).strip()
        for name in table.columns
    ]
    table = table.set_axis(range(len(headers)), axis=1).rename_axis("row")
    layout = _layout(headers, lambda: [table], chosen)
    return source._replace(layout=layout, chunks=lambda: [table], rows=len(table), row_word="row")


def _layout(
    headers: list[str], chunks: Callable[[], Iterable[pd.DataFrame]], chosen: Chosen
) -> Layout:
    """The layout. Of several columns of heights, as Movebank has, empty ones are skipped."""
    heights = [] if "z" in chosen else height_columns(headers)
    empty = heights if len(heights) > 1 else []
    if empty:
        for chunk in chunks():
            empty = [index for index in empty if is_missing(chunk[index].drop_duplicates()).all()]
            if not empty:
                break
    empty = empty[1:] if empty == heights else empty
    return Layout.of(["" if at in empty else name for at, name in enumerate(headers)], chosen)
