"""Parameters as people type them: birds=20 seed=3, or --birds 20 --seed 3."""

import re
from typing import Any, NamedTuple

import yaml
from pydantic import Field

from engine.inputs import InputError, Whole
from engine.models.base import Model
from engine.models.registry import make_model, model_class
from engine.sampling import DEFAULT_SEED, Sampling

_NAME = re.compile(r"(?:^|[\s,]+)(?:--([A-Za-z][\w-]*)(?:\s*=|\s|$)|([A-Za-z][\w-]*)\s*=)")


class Recipe(NamedTuple):
    """All that it takes to simulate a run."""

    model: Model
    seed: int
    run: int


class _OneRun(Sampling):
    run: Whole = Field(0, ge=0, le=10**9)


def amended(recipe: Recipe | None, text: str) -> Recipe:
    """The recipe, or else the defaults, with what `text` sets."""
    changes = _assignments(text)
    seed, run = (
        changes.pop("seed", recipe.seed if recipe else DEFAULT_SEED),
        changes.pop("run", recipe.run if recipe else 0),
    )
    kept = recipe.model.model_dump(mode="json", exclude_defaults=True) if recipe else {}
    if "model" in changes:  # a change of model leaves behind the parameters that the new one lacks
        fields = model_class(str(changes["model"]).lower()).model_fields
        kept = {name: value for name, value in kept.items() if name in fields}
    if isinstance(changes.get("start"), dict):
        kept.pop("birds", None)
    model, choice = make_model({**kept, **changes}), _OneRun.checked({"seed": seed, "run": run})
    choice.runs_with_frames(model)
    return Recipe(model, choice.seed, choice.run)


def _assignments(text: str) -> dict[str, Any]:
    before, *parts = _NAME.split(text.strip())
    if before:
        raise InputError(f"Cannot read '{before}'. Set a parameter as in birds=20 or --birds 20.")
    changes: dict[str, Any] = {}
    for option, key, value in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        name = (option or key).replace("-", "_")
        if name in changes:
            raise InputError(f"{name} is given twice.")
        try:
            changes[name] = yaml.load(value, yaml.BaseLoader)
        except yaml.YAMLError:
            changes[name] = value
    return changes
