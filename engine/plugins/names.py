"""Checks the names that users give, so that each means one thing in any table, file or command."""

import keyword
import re

from ..core.labels import UNIT_COLUMNS
from ..core.variables import COORDINATES, FINAL, POSITIONS, SETTLING
from ..indicators.registry import INDICATORS
from ..models.registry import models_with

_OF_STUDIES = (
    "name seed tracks runs trajectories cores plugin plugins study sweep cell case cases point"
)
_OF_TABLES = "sample indicator count mean sd ci_low ci_high unit ascii help output moving"
_OF_MEASURING = "window indicators like lengths per number space results regions direction"
_RESERVED = {*f"{_OF_STUDIES} {_OF_TABLES} {_OF_MEASURING}".split()}
_RESERVED |= {*COORDINATES, *POSITIONS, *UNIT_COLUMNS, *SETTLING}
_NAME = re.compile(r"[a-z][a-z0-9_]{0,59}", re.IGNORECASE)


def name_problem(name: object, *, as_a: str) -> str:
    """Why a parameter, an indicator or a model's own variable cannot have this name, if so."""
    if not isinstance(name, str) or not _NAME.fullmatch(name) or keyword.iskeyword(name):
        return "is not made of letters, digits and _, with a letter first"
    if name in _RESERVED or name.endswith((FINAL, "_letters")):
        return "is one that flocktui uses itself"
    if as_a != "indicator" and name in INDICATORS:
        return "is in use for an indicator"
    if as_a != "parameter" and (owners := models_with(name)):
        return f"is in use for a parameter of the model {owners[0]}"
    return ""
