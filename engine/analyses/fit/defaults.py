"""The candidates that a fit takes if it is given none, and how they grow with the flock."""

import math

from pydantic import BaseModel

from ...models.base import Model, declared_ranges
from ...models.dynamic.model import Dynamic
from ...models.registry import MODELS
from ...models.scatter import USUAL_FLOCK, Scatter
from ...models.thesis.parameters import ThesisModel

NAMED_MODELS = {"upwash": "migrants", "view": "small_migrants", "scatter": "scatter"}
"""The built-in candidates, and their models. Their ranges are those that the models declare."""
SEEKS_UPWASH = "birds that seek upwash and a clear view"
NO_RULE = "birds that keep random places"
_RULES = {
    **dict.fromkeys(("large", "migrants"), SEEKS_UPWASH),
    **dict.fromkeys(("small", "small_migrants"), "birds that seek only a clear view"),
    "scatter": NO_RULE,
}
_STEPS = 500
_WARM_UP, _SECONDS_SEEN = 50, 10
"""The seconds in which a dynamic flock of the usual size settles, and that are then enough."""


def default_candidates() -> dict[str, str]:
    """The models by their candidates' names: the built-in ones, and users' that declare a range."""
    users = [
        name for name, model in MODELS.items() if model.location and declared_ranges(model.kind)
    ]
    return NAMED_MODELS | {name: name for name in sorted(users)}


def listed_candidates(given: object) -> object:
    """Candidates that are only named, in a list or in text, as a mapping. All else stays."""
    names = given.replace(",", " ").split() if isinstance(given, str) else given
    if isinstance(names, list | tuple) and all(isinstance(name, str) for name in names):
        return dict.fromkeys(names)
    return given


def rule_of(model: Model) -> str:
    if type(model) is Dynamic:
        sought = "upwash" if model.seeks == "upwash" else "a clear view"
        return f"birds that seek {sought}, with inertia and a delay"
    return _RULES.get(model.model, "")


def default_steps(kind: type[Model], birds: int) -> dict[str, int]:
    """Enough steps for the thesis's birds to settle. Any other model knows best what it needs."""
    if not (
        issubclass(kind, ThesisModel | Scatter) and _has_default_of(ThesisModel, kind, "steps")
    ):
        return {}
    return {"steps": max(_STEPS, round(_STEPS * birds // USUAL_FLOCK, -2))}


def default_arena(kind: type[Model], birds: int) -> dict[str, float]:
    """The starting square in which the thesis's birds are as dense as in a flock of usual size."""
    if not (issubclass(kind, ThesisModel) and _has_default_of(ThesisModel, kind, "arena")):
        return {}
    return {"arena": round(kind.model_fields["arena"].default * math.sqrt(birds / USUAL_FLOCK))}


def default_timing(kind: type[Model], birds: float, seconds: float) -> dict[str, float]:
    """For dynamic birds: a warm-up in which they settle, and then the `seconds` to be observed."""
    if not issubclass(kind, Dynamic):
        return {}
    timing = {
        "warm_up": max(_WARM_UP, round(_WARM_UP * birds / USUAL_FLOCK, -1)),
        "steps": math.ceil(round(max(seconds, _SECONDS_SEEN) / kind.interval, 6)),
    }
    return {name: timing[name] for name in timing if _has_default_of(Dynamic, kind, name)}


def _has_default_of(base: type[BaseModel], kind: type[Model], name: str) -> bool:
    """Whether a model leaves this default as it is in the base. If not, it knows best."""
    return bool(kind.model_fields[name].default == base.model_fields[name].default)
