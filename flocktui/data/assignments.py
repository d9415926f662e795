"""Parameters as people type them: birds=20 seed=3, or --birds 20 --seed 3."""

import re
from typing import Any

import yaml
from pydantic import Field

from flocktui.engine.core.labels import varying
from flocktui.engine.models.registry import make_model, model_class
from flocktui.engine.simulation.sampling import DEFAULT_SEED, MAX_RUN_NUMBER, Sampling
from flocktui.engine.support.inputs import InputError

from .sources import Fresh, Source

_NAME = re.compile(r"(?:^|[\s,]+)(?:--([A-Za-z][\w-]*)(?:\s*=|\s|$)|([A-Za-z][\w-]*)\s*=)")


class _OneRun(Sampling):
    run: int = Field(0, ge=0, le=MAX_RUN_NUMBER)


def amended(source: Source | None, text: str) -> Fresh:
    """A run to simulate: the source's settings, or else the defaults, as changed by `text`."""
    changes = assignments(text)
    seed = changes.pop("seed", source.seed if source else DEFAULT_SEED)
    run = changes.pop("run", source.run if source else 0)
    setup = source.setup if source else None
    kept = (
        {name: setup.parameters[name] for name in varying([setup], or_not_default=True)}
        if setup
        else {}
    )
    if "model" in changes:  # drop the parameters that the new model lacks
        fields = model_class(changes["model"]).model_fields
        kept = {name: value for name, value in kept.items() if name in fields}
    if isinstance(changes.get("start"), dict):
        kept.pop("birds", None)
    model, choice = make_model({**kept, **changes}), _OneRun.checked({"seed": seed, "run": run})
    choice.runs_with_frames(model)
    return Fresh(model.setup, choice.seed, choice.run)


def assignments(text: str) -> dict[str, Any]:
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
