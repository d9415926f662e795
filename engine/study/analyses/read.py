"""Reads each of a study's analyses by its kind."""

import difflib
from collections.abc import Callable
from typing import Any

from ...simulation.designs import limits_of
from ...store.manifest import CHAPTERS
from ...support.inputs import (
    InputError,
    error_context,
    join_with_or,
    unknown_key_message,
)
from ...support.names import named_entries
from .fit import read_fit
from .search import read_search
from .sensitivity import read_sensitivity
from .settings import AnalysisRequest, StudySettings

_EXAMPLE = "such as  best: {maximize: share_v, ranges: {region_depth: {from: 30, to: 90}}}"
_TAKEN = (*CHAPTERS, "sweeps", "real-birds")
"""The report's own analyses store their datasets under these names."""
_READERS: dict[str, Callable[[str, dict[str, Any], StudySettings], AnalysisRequest]] = {
    "fit": read_fit,
    "sensitivity": read_sensitivity,
    "maximize": read_search,
    "minimize": read_search,
}


def analyses_of(given: object, study: StudySettings) -> dict[str, AnalysisRequest]:
    analyses = {}
    for name, settings in named_entries(given, "analyses", "analysis", _EXAMPLE):
        with error_context(f"analysis {name}"):
            if name.casefold() in _TAKEN:
                raise InputError("the report has a section of this name. Choose another.")
            kinds = [key for key in _READERS if key in settings]
            for key in () if kinds else settings:
                if difflib.get_close_matches(str(key).lower(), _READERS, cutoff=0.8):
                    raise InputError(unknown_key_message(key, _READERS))
            if len(kinds) != 1:
                raise InputError(f"it needs exactly one of {join_with_or(_READERS)}, {_EXAMPLE}")
            question, parts = _READERS[kinds[0]](kinds[0], dict(settings), study)
            limits = {part: limits_of(cell.setup) for part, cell in parts.items() if cell.design}
            analyses[name] = AnalysisRequest(question.model_copy(update={"limits": limits}), parts)
    return analyses
