"""A unit is read wherever a file states it, and is never guessed."""

import numpy as np
import pandas as pd
import pytest

from tests.engine.tracks.flights import assert_same, csv, flight
from tests.engine.tracks.test_containers import workbook

FOOT = 0.3048


def in_feet(table, axes="xy"):
    return table.assign(**{axis: table[axis] / FOOT for axis in axes})


@pytest.mark.parametrize("other", ["midline", "nose"])
@pytest.mark.parametrize("unit", [" (cm)", " [cm]", "(cm)"])
def test_one_bird_with_another_point_of_its_body(read, other, unit):
    bird = flight().query("bird == 'b0'")
    columns = {"time": bird.time, f"X{unit}": bird.x * 100, f"Y{unit}": bird.y * 100}
    tracks = read(pd.DataFrame(columns | {f"{other}_x": bird.x + 2, f"{other}_y": bird.y}))
    assert tracks.sizes["bird"] == 1
    np.testing.assert_allclose(tracks.x[0], bird.x)


@pytest.mark.parametrize("name", ["geese.xlsx", "geese.csv"])
@pytest.mark.parametrize("settings", [{}, {"columns": {"x": 3, "y": 4}}])
@pytest.mark.parametrize("axes", ["z", "xyz"])
def test_a_header_with_its_unit_on_a_second_line(read, name, settings, axes):
    table = flight().assign(z=lambda rows: 100 + rows.x / 50)
    wrapped = in_feet(table, axes).rename(columns={axis: f"{axis}\n(ft)" for axis in axes})
    content = workbook(wrapped) if name.endswith("xlsx") else csv(wrapped)
    assert_same(read(content, name, **settings), table)
