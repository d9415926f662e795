"""The models by name, whether built in or a user's."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from ..core.setup import DEFAULT_MODEL
from ..core.units import too_short_message
from ..support.inputs import InputError, invalid_value_message, join_with_or, normalize_word
from ..support.source_locations import SourceLocation, users_code
from .base import Model

ModelClass = TypeVar("ModelClass", bound=type[Model])


class Entry(NamedTuple):
    kind: type[Model]
    location: SourceLocation | None = None
    """Where a user defined the model. None for a built-in model."""
    depends: tuple[str, ...] = ()


MODELS: dict[str, Entry] = {}


def register(name: str, entry: Entry) -> None:
    if "title" not in vars(entry.kind):
        entry.kind.title = name
    MODELS[name] = entry


def built_in(name: str) -> Callable[[ModelClass], ModelClass]:
    def decorator(kind: ModelClass) -> ModelClass:
        register(name, Entry(kind))
        return kind

    return decorator


def model_name(typed: object) -> str:
    name = normalize_word(typed)
    if not isinstance(name, str) or name not in MODELS:
        raise InputError(
            f"{invalid_value_message('model', typed, join_with_or(MODELS))} A plugin can add "
            f"others."
        )
    return name


def model_class(typed: object) -> type[Model]:
    return MODELS[model_name(typed)].kind


def make_model(parameters: Mapping[str, Any]) -> Model:
    """The model with these parameters, and defaults for those left out."""
    name = model_name(parameters.get("model", DEFAULT_MODEL))
    kind, location, _ = MODELS[name]
    for key in parameters:
        if key not in kind.model_fields and (owners := models_with(key)):
            raise InputError(
                f"{key} is not a parameter of the model {name}, only of {join_with_or(owners)}."
            )
    if location is None:
        return kind.checked({**parameters, "model": name})
    with users_code(location, "model", f"the model {name}"):
        model = kind.checked({**parameters, "model": name})
        _ = model.setup, model.seconds_per_run(), model.frame_of_reference()
    return model


def newly_implied(
    kind: type[Model], parameters: Mapping[str, Any], changes: Mapping[str, Any]
) -> list[str]:
    """The other parameters that these changes set, as a new species does the wingspan."""
    implied = kind.implied_parameters({**parameters, **changes})
    return [] if implied == kind.implied_parameters(parameters) else list(implied)


def with_changes(parameters: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters once changed, without those that a new model lacks or a new species sets."""
    kind = model_class({**parameters, **changes}.get("model", DEFAULT_MODEL))
    usable = kind.model_fields.keys() - newly_implied(kind, parameters, changes)
    return {name: value for name, value in parameters.items() if name in usable} | dict(changes)


def require_sensible_lengths(typed: Mapping[str, Any]) -> None:
    """Refuse a bare length that is absurd in px. Only what a user has typed is held to this."""
    kind = model_class(typed.get("model", DEFAULT_MODEL))
    if doubtful := kind.doubtful_lengths(typed):
        name, wingspan = next(iter(doubtful)), kind.model_fields["wingspan"].default
        raise InputError(too_short_message(name, doubtful[name], wingspan))


def models_with(parameter: str) -> list[str]:
    return [name for name, entry in MODELS.items() if parameter in entry.kind.model_fields]
