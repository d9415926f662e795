"""Colours and labels birds by an indicator of each bird, or of each pair."""

from typing import NamedTuple

import numpy as np

from flocktui.engine.indicators.registry import INDICATORS
from flocktui.engine.support.arrays import Array, has_value, is_boolean

from ..data.replay import Replay
from .canvas import Ink
from .text import printable, value_words

_THIRDS = np.array([Ink.LOW, Ink.MIDDLE, Ink.HIGH])
_LONGEST = 8


class BirdLabels(NamedTuple):
    texts: list[str]
    inks: Array
    legend: list[tuple[str, Ink]]


def bird_labels(replay: Replay, name: str, time: int, selected: int | None) -> BirdLabels:
    """Each bird's label. For an indicator of pairs, it is the value from the selected bird."""
    texts, inks = [""] * replay.setup.birds, np.full(replay.setup.birds, Ink.FAINT)
    if name not in replay.birds.variables:
        return BirdLabels(texts, inks, [(f"{name}: no values", Ink.PLAIN)])
    variable, values = replay.birds.variables[name], replay.birds.values(name, replay.index(time))
    title = printable(variable.label)
    if values.ndim == 2:
        if selected is None:
            return BirdLabels(texts, inks, [(f"{title}: press b to select a bird", Ink.PLAIN)])
        values, title = values[selected], f"{title}, from the selected bird"
    known, legend = np.flatnonzero(has_value(values)), [(title, Ink.PLAIN)]
    names_birds = name in INDICATORS and INDICATORS[name].gives_bird
    for bird in known:
        value = bool(values[bird]) if is_boolean(values) else values[bird]
        if names_birds:
            texts[bird] = replay.tags[int(value)] if value >= 0 else ""
        else:
            texts[bird] = value_words(value, variable)[:_LONGEST]
    inks[known] = Ink.PLAIN
    if len(known) and values.dtype.kind != "U" and not names_birds:
        numbers = values[known].astype(float)
        low, high = known[numbers.argmin()], known[numbers.argmax()]
        if texts[low] != texts[high]:
            inks[known] = _THIRDS[
                np.minimum(2, 3 * (numbers - numbers.min()) / np.ptp(numbers)).astype(int)
            ]
            legend += [(texts[low], Ink.LOW), ("to", Ink.MIDDLE), (texts[high], Ink.HIGH)]
    return BirdLabels(texts, inks, legend)
