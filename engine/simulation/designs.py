"""The runs that are asked of a cell, and the design of its points if its parameters vary."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice, product
from typing import Any, NamedTuple

from pydantic import Field

from ..core.design import POINT_RUN, POINT_SEED, Design, Method, Range
from ..core.run import Run
from ..core.setup import Setup, Window
from ..core.space import Space
from ..indicators.registry import Indicator
from ..models.base import Model
from ..models.registry import make_model
from ..support.arrays import Columns
from ..support.inputs import InputError, error_context, with_values
from ..support.sources import digest
from .fly import fly_run
from .points import sampled_runs
from .sampling import Sampling, require_room_for_frames

MAX_POINTS = 1_000_000
_MOST_CORNERS, _POINTS_IN_THE_IDENTITY = 4096, 16


class CellRequest(NamedTuple):
    model: Model
    """The model to fly. For a design, it is the one in the middle of its ranges."""
    seed: int
    window: Window
    runs: int
    with_frames: int = 0
    design: Design | None = None
    reference_space: Space | None = None
    stage: int = 0

    @property
    def flights(self) -> str:
        """A key for the flights. Cells with the same key share their run files."""
        design = self.design.model_dump_json() if self.design else ""
        return f"{self.seed} {self.model.model_dump_json()} {design}"

    @property
    def setup(self) -> Setup:
        setup = self.model.setup.with_design(self.design)
        reference = self.reference_space
        space = setup.space.with_lengths_of(reference) if reference else setup.space
        return replace(setup, space=space, window=self.window, reference_space=reference)


def points_field(**default: int) -> Any:
    return Field(**default, ge=1, le=MAX_POINTS)  # type: ignore[call-overload]


def make_design(
    method: Method, ranges: dict[str, Range], seed: int, points: int, runs: int = 1
) -> Design:
    """A design whose identity is a hash of its first points, as another scipy might draw others."""
    size = points if method == "latin_hypercube" else 0
    design = Design(method=method, ranges=ranges, identity="", points=size)
    first = sampled_runs(design, seed, range(min(size or MAX_POINTS, _POINTS_IN_THE_IDENTITY)))
    identity = digest(*(str(values.tolist()) for values in first.values()))
    return design.model_copy(update={"identity": identity, "runs": runs})


def corners(design: Design) -> Iterator[dict[str, Any]]:
    """The combinations of the ranges' ends. If those are valid, what lies between mostly is."""
    ends = [bounds.ends for bounds in design.ranges.values()]
    for values in (*islice(product(*ends), _MOST_CORNERS), [high for _, high in ends]):
        yield dict(zip(design.ranges, values, strict=True))


def first_points(design: Design, seed: int, count: int) -> Iterator[dict[str, Any]]:
    runs = sampled_runs(design.model_copy(update={"runs": 1}), seed, range(count))
    for values in zip(*(runs[name].tolist() for name in design.ranges), strict=True):
        yield dict(zip(design.ranges, values, strict=True))


def limits_of(setup: Setup) -> dict[str, list[float]]:
    """For each range of a design, the ends just beyond which the model refuses a value."""
    assert setup.design
    limits: dict[str, list[float]] = {}
    for name, bounds in setup.design.ranges.items():
        for end, way in zip(bounds.ends, (-1, 1), strict=True):
            beyond = end + way if isinstance(end, int) else math.nextafter(end, way * math.inf)
            try:
                make_model(setup.model_parameters | {name: beyond})
            except InputError:
                limits.setdefault(name, []).append(end)
    return limits


def checked_design(
    design: Design,
    fixed: Mapping[str, Any],
    points: Iterable[Mapping[str, Any]],
    sampling: Sampling,
    indicators: Sequence[Indicator],
) -> tuple[Model, Design]:
    """The model in the middle of the ranges, and the design with its derived parameters.

    Raises InputError, and names the combination, unless each of `points` can be flown and measured
    as `sampling` says. Its `runs` are those of the whole cell.
    """
    first: dict[str, Any] = {}
    changing: dict[str, None] = {}
    intervals: set[float] = set()
    for values in (*points, design.middle):
        try:
            model = make_model({**fixed, **values})
            sampling.checked_setup(model, indicators)
            if design.recent_frames:
                require_room_for_frames(model, "Use fewer steps, or fewer birds.")
        except InputError:
            with error_context(with_values(values)):
                raise
        first, intervals = first or model.setup.parameters, intervals | {model.setup.interval}
        changing |= {
            name: None for name, value in model.setup.parameters.items() if value != first[name]
        }
    derived = sorted(changing.keys() - design.ranges.keys())
    if len(intervals) > 1:
        raise InputError("the time between frames is the same at every point, so it has no range.")
    if "start" in derived:
        raise InputError(
            "a start from real birds is scaled once, so its scale cannot have a range."
        )
    return model, design.model_copy(update={"derived": derived})


def fly_points(
    setup: Setup, points: Columns, *, keep_frames: bool, stored: Mapping[int, Run] = {}
) -> Iterator[Run]:
    """Fly a run for each row of a design's points, but for those that are `stored`, by row."""
    assert setup.design
    fixed, names, recent = setup.model_parameters, list(setup.ranges), setup.design.recent_frames
    model_at = lru_cache(1)(
        lambda *values: make_model(fixed | dict(zip(names, values, strict=True)))
    )

    def fly(model: Model, seed: int, number: int) -> Run:
        run = fly_run(model, seed, number, keep_frames=keep_frames or bool(recent))
        if not recent:
            return run
        kept = run if keep_frames else run.final_state()
        return replace(kept, recent=run.recent_positions(recent))

    columns = (points[name].tolist() for name in (POINT_SEED, POINT_RUN, *names))
    for row, (seed, number, *values) in enumerate(zip(*columns, strict=True)):
        try:
            yield stored.get(row) or fly(model_at(*values), seed, number)
        except InputError:
            with error_context(with_values(dict(zip(names, values, strict=True)) | {"seed": seed})):
                raise
