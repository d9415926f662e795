"""Checks the names that users give, so that each means one thing in any table, file or command."""

import keyword
import re
from collections.abc import Collection, Iterable

from ..core.labels import UNIT_COLUMNS
from ..core.setup import DEFAULT_MODEL, Setup
from ..core.variables import COORDINATES, FINAL, POSITIONS, SETTLING
from ..indicators.registry import INDICATORS, Indicator
from ..models.registry import MODELS, models_with
from ..support.inputs import InputError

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
    # An indicator that must be asked for, or another built-in model, clashes only in a study that
    # has it too.
    if as_a != "indicator" and name in INDICATORS and _is_in_any_study(INDICATORS[name]):
        return "is in use for an indicator"
    owners = [
        owner for owner in models_with(name) if MODELS[owner].location or owner == DEFAULT_MODEL
    ]
    if as_a != "parameter" and owners:
        return f"is in use for a parameter of the model {owners[0]}"
    return ""


def _is_in_any_study(indicator: Indicator) -> bool:
    return indicator.is_default or indicator.of == "frame"


def require_one_meaning(
    setups: Iterable[Setup], indicators: Collection[str], recorded: Collection[str]
) -> None:
    """Refuse a name for which a study's tables would need two columns."""
    parameters = {name: setup.model for setup in setups for name in setup.parameters}
    for name in (*indicators, *recorded):
        if name in parameters:
            raise InputError(
                f"{name} is a parameter of the model {parameters[name]}, so in this study nothing "
                "else can have that name. Rename yours."
            )
        if name in indicators and name in recorded:
            raise InputError(f"{name} is an indicator in this study, so no model can record it.")
