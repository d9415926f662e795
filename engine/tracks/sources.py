"""Finds the tables in files, a DataFrame or a Dataset, and checks their size before parsing."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

import pandas as pd
import xarray as xr

from ..support.inputs import error_context
from .columns import Chosen
from .datasets import open_dataset, table_of_dataset, wind_of
from .files import count_bytes_and_lines, naming_damage, opener_of
from .layout import Layout
from .settings import bird_names, require_few_birds, require_few_fixes, short_names
from .text import NoRowsError, find_header, rows

Given: TypeAlias = list[Path] | pd.DataFrame | xr.Dataset


class Source(NamedTuple):
    label: str
    """For messages."""
    name: str
    """For notes, which are stored, and so must not depend on where the file lies."""
    bird: str
    """The name of its bird, if no column names one."""
    layout: Layout | None = None
    """None for an empty file."""
    chunks: Callable[[], Iterable[pd.DataFrame]] = tuple
    rows: int = 0
    separator: str = ","
    row_word: str = "line"
    wind: tuple[float, float] | None = None
    """That in which a flight of ours was read before."""


def sources_of(given: Given, chosen: Chosen, keypoint: str | None) -> list[Source]:
    if isinstance(given, list):
        sources = _of_files(given, chosen, keypoint)
    else:
        label = "The dataset" if isinstance(given, xr.Dataset) else "The table"
        with error_context(label):
            source = Source(label, label.lower(), "bird")
            if isinstance(given, xr.Dataset):
                sources = [_of_dataset(source, given, chosen, keypoint)]
            else:
                sources = [_in_memory(source, given, chosen)]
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
            opener = opener_of(path)
            size, lines = count_bytes_and_lines(opener, unpacked)
            unpacked += size
            try:
                header = find_header(opener, chosen)
            except NoRowsError:
                sources.append(source)
                continue
            sources.append(
                source._replace(
                    layout=Layout.of(header.names, chosen),
                    chunks=partial(rows, opener, header),
                    rows=lines - header.line,
                    separator=header.separator,
                )
            )
    return sources


def _of_dataset(
    source: Source, dataset: xr.Dataset, chosen: Chosen, keypoint: str | None
) -> Source:
    table = table_of_dataset(dataset, keypoint)
    return _in_memory(source._replace(wind=wind_of(dataset)), table, chosen)


def _in_memory(source: Source, table: pd.DataFrame, chosen: Chosen) -> Source:
    table = table.reset_index(drop=not any(table.index.names))
    headers = [
        "_".join(filter(None, map(str, name))) if isinstance(name, tuple) else str(name).strip()
        for name in table.columns
    ]
    table = table.set_axis(range(len(headers)), axis=1).rename_axis("row")
    layout = Layout.of(headers, chosen)
    return source._replace(layout=layout, chunks=lambda: [table], rows=len(table), row_word="row")
