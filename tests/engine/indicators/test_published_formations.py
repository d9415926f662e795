"""The formations of Nathan and Barbosa (2008), Figures 2 and 4."""

import csv

import numpy as np
import pytest

import flocktui
from flocktui.engine.indicators.kernels.scores import structure
from flocktui.engine.indicators.kernels.segments import HEAD, TAIL
from flocktui.engine.models.registry import make_model
from tests.conftest import DATA

ROWS = list(csv.DictReader((DATA / "published_formations.csv").read_text().splitlines()))


def positions(name):
    return np.array([(row["x"], row["y"]) for row in ROWS if row["formation"] == name], float).T


@pytest.mark.parametrize("mirror", [1, -1])
@pytest.mark.parametrize("name", ["v", "j", "echelon", "w", "split", "inverted_v", "bifurcation"])
def test_figure_4_names(name, mirror):
    x, y = positions(name)
    expected = "v" if name == "bifurcation" else name
    assert flocktui.measure(mirror * x, y, region_depth=52).formation == expected


def test_figure_2_segments():
    x, y = positions("bifurcation")
    measured = flocktui.measure(x, y, region_depth=52)
    assert (measured.leaders, measured.segments) == (1, 2)
    segments = structure({"x": x, "y": y}, make_model({"region_depth": 52}).space()).segments
    second, leader = y.argsort()[-2:]
    ends = {(segment[TAIL], segment[HEAD]) for segment in segments}
    assert ends == {(x.argmax(), leader), (x.argmin(), second)}
