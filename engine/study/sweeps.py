"""A sweep is every combination of its lists."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from ..inputs import InputError, refusal, shown, unknown_key, word
from ..models.base import Model
from ..models.registry import DEFAULT_MODEL, make_model, model_class, models_with
from ..sampling import Sampling

MAX_CELLS = 10_000


@dataclass(frozen=True)
class Combinations:
    dimensions: dict[str, list[Any]]
    models: list[Model]
    """The last dimension varies fastest."""
    sampling: Sampling


def expand(settings: Mapping[str, Any]) -> Combinations:
    sampling = {key: value for key, value in settings.items() if key in Sampling.model_fields}
    parameters = {key: value for key, value in settings.items() if key not in sampling}
    lists = {key: values for key, values in parameters.items() if isinstance(values, list)}
    for key, values in lists.items():
        if not values:
            raise InputError(refusal(key, values, "a value, or a list of at least one"))
    _require_known_keys(parameters)
    require_few_cells(math.prod(map(len, lists.values())))
    models = [
        make_model({**parameters, **dict(zip(lists, values, strict=True))})
        for values in product(*lists.values())
    ]
    return Combinations(_dimensions(lists, models), models, Sampling.checked(sampling))


def require_few_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"that makes {cells:,} cells, but a study may have at most {MAX_CELLS:,}.")


def _require_known_keys(parameters: Mapping[str, Any]) -> None:
    given = parameters.get("model", DEFAULT_MODEL)
    fields = {
        name: model_class(name).model_fields
        for name in map(_name, given if isinstance(given, list) else [given])
    }
    known = dict.fromkeys(key for keys in fields.values() for key in keys)
    for key in parameters:
        lacking = [name for name, keys in fields.items() if key not in keys]
        if lacking and key in known:
            raise InputError(
                f"{key} is not a parameter of the model {lacking[0]}. "
                "Use two sweeps: one for the models that have it, and one for the rest."
            )
        if lacking and not models_with(key):
            raise InputError(unknown_key(key, [*known, "runs", "trajectories"]))


def _name(model: object) -> Any:
    model_class(word(model))
    return word(model)


def _dimensions(lists: Mapping[str, list[Any]], models: list[Model]) -> dict[str, list[Any]]:
    """The lists as the models read them, where 170 and "170.0" are one value."""
    dimensions = {}
    stride = len(models)
    for key, typed in lists.items():
        stride //= len(typed)
        values = [models[place * stride].parameters()[key] for place in range(len(typed))]
        for place, value in enumerate(values):
            if value in values[:place]:
                raise InputError(f"{key} lists {shown(value)} twice. Give each value once.")
        dimensions[key] = values
    return dimensions
