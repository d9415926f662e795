"""Every cell's means in one small file, so that a first look at a study opens no other."""

from pathlib import Path

from pydantic import ConfigDict, TypeAdapter, ValidationError

from ..indicators.summary import Summary
from ..support.files import write_text
from . import layout

_FILE = TypeAdapter(list[Summary], config=ConfigDict(ser_json_inf_nan="strings"))


def write_summaries(folder: Path, summaries: list[Summary]) -> None:
    write_text(folder / layout.SUMMARIES, _FILE.dump_json(summaries).decode())


def read_summaries(folder: Path) -> list[Summary]:
    """Each cell's summary, or [] if the file is unreadable. The measure files hold the data too."""
    try:
        return _FILE.validate_json((folder / layout.SUMMARIES).read_bytes())
    except (OSError, ValidationError):
        return []
