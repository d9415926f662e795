"""The formations by name."""

from enum import IntEnum


class Formation(IntEnum):
    V = 0
    J = 1
    ECHELON = 2
    BRANCHED = 3
    W = 4
    INVERTED_V = 5
    COMPOUND = 6
    SPLIT = 7
    CLUSTER = 8


FORMATIONS = tuple(formation.name.lower() for formation in Formation)
SHARES = {f"share_{name}": name for name in FORMATIONS}
"""Maps each yes-or-no indicator to the formation that it tests for. Their means are shares."""
_TITLES = {"v": "V", "j": "J", "w": "W", "inverted_v": "Inverted V"}


def formation_title(formation: str) -> str:
    return _TITLES.get(formation, formation.capitalize())


def is_headline(name: str) -> bool:
    """Whether an indicator is a headline. Of the shares, which add up to one, only the V's is."""
    return name == "share_v" or name not in SHARES
