"""The sizes and speeds of some birds that fly in formation, and the power that their lift costs."""

import math
from typing import Any, Literal, NamedTuple

from ..support.inputs import join_with_or, normalize_word

_GRAVITY, _AIR_DENSITY = 9.81, 1.225  # m/s², and kg/m³ at sea level
_INDUCED_FACTOR = 1.2
"""How much more induced power a flapping bird needs than an ideal wing, after Pennycuick."""


class Species(NamedTuple):
    wingspan: float
    mass: float
    airspeed: float


SPECIES = {
    "bar_tailed_godwit": Species(0.73, 0.318, 18.3),
    "barnacle_goose": Species(1.08, 1.705, 17.0),
    "canada_goose": Species(1.69, 3.628, 16.7),
    "common_crane": Species(2.22, 5.614, 15.0),
    "great_cormorant": Species(1.40, 2.227, 15.2),
    "great_white_pelican": Species(2.91, 8.504, 15.6),
    "greylag_goose": Species(1.55, 3.326, 17.1),
    "pigeon": Species(0.70, 0.45, 14.0),
    "white_fronted_goose": Species(1.41, 2.582, 16.1),
    "whooper_swan": Species(2.29, 8.689, 17.3),
}
"""In metres, kg and m/s. docs/dynamics.md names the source of each number."""
SpeciesName: Any = Literal[*SPECIES]
KNOWN_SPECIES = f"{join_with_or(SPECIES)}. For any other bird, give its wingspan"


def species_values(name: object) -> dict[str, float]:
    """The parameters that a species sets. Anything but a known name sets none."""
    word = normalize_word(name)
    return SPECIES[word]._asdict() if isinstance(word, str) and word in SPECIES else {}


def induced_power(wingspan: float, mass: float, airspeed: float) -> float:
    """The watts that a lone bird spends on lift."""
    disc = math.pi * wingspan**2 / 4
    return _INDUCED_FACTOR * (mass * _GRAVITY) ** 2 / (2 * _AIR_DENSITY * airspeed * disc)
