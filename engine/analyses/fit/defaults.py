"""The candidates that a fit takes if it is given none, and how they grow with the flock."""

import math

from ...models.base import Model, declared_ranges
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


def default_candidates() -> dict[str, str]:
    """The models by their candidates' names: the built-in ones, and users' that declare a range."""
    users = [
        name for name, model in MODELS.items() if model.location and declared_ranges(model.kind)
    ]
    return NAMED_MODELS | {name: name for name in sorted(users)}


def rule_of(model: str) -> str:
    return _RULES.get(model, "")


def default_steps(kind: type[Model], birds: int) -> dict[str, int]:
    """Enough steps for the thesis's birds to settle. Any other model knows best what it needs."""
    if not (issubclass(kind, ThesisModel | Scatter) and _has_thesis_default(kind, "steps")):
        return {}
    return {"steps": max(_STEPS, round(_STEPS * birds // USUAL_FLOCK, -2))}


def default_arena(kind: type[Model], birds: int) -> dict[str, float]:
    """The starting square in which the thesis's birds are as dense as in a flock of usual size."""
    if not (issubclass(kind, ThesisModel) and _has_thesis_default(kind, "arena")):
        return {}
    return {"arena": round(kind.model_fields["arena"].default * math.sqrt(birds / USUAL_FLOCK))}


def _has_thesis_default(kind: type[Model], name: str) -> bool:
    return bool(kind.model_fields[name].default == ThesisModel.model_fields[name].default)
