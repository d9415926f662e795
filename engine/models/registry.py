"""The models by name. To add one, write its module and give it a line in MODELS."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from ..inputs import InputError, either, refusal, word
from .base import Model

MODELS = {
    "large": ".thesis.large:LargeBirds",
    "small": ".thesis.small:SmallBirds",
    "reynolds": ".rivals.boids:Reynolds",
    "flake": ".rivals.boids:Flake",
    "fuzzy": ".rivals.fuzzy:Fuzzy",
}
DEFAULT_MODEL = "large"


def model_class(name: object) -> type[Model]:
    if not isinstance(name, str) or name not in MODELS:
        raise InputError(refusal("model", name, either(MODELS)))
    module, _, class_name = MODELS[name].partition(":")
    found: type[Model] = getattr(import_module(module, __package__), class_name)
    return found


def make_model(parameters: Mapping[str, Any]) -> Model:
    """The model with these parameters, and defaults for those left out."""
    name = word(parameters.get("model", DEFAULT_MODEL))
    kind = model_class(name)
    for key in parameters:
        if key not in kind.model_fields and (owners := models_with(key)):
            raise InputError(
                f"{key} is not a parameter of the model {name}, only of {either(owners)}."
            )
    return kind.checked({**parameters, "model": name})


def models_with(parameter: str) -> list[str]:
    return [name for name in MODELS if parameter in model_class(name).model_fields]
