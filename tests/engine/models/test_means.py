"""A seeded, smaller study against an independent implementation and the published means."""

import csv
import math
from functools import cache

import pytest

import flocktui
from tests.conftest import DATA, ROOT

RUNS = 400


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@cache
def cell(**parameters):
    return flocktui.simulate(runs=RUNS, trajectories=0, **parameters)


def cell_of(row):
    names = ("model", "birds", "search_angle", "clearance")
    return cell(**{name: row[name] for name in names if row.get(name)})


def test_every_mean_is_within_four_standard_errors_of_the_independent_one():
    for row in rows(DATA / "independent_means.csv"):
        values = cell_of(row)[row["indicator"]]
        error = math.sqrt(values.var(ddof=1) / RUNS + float(row["sd"]) ** 2 / int(row["runs"]))
        assert abs(values.mean() - float(row["mean"])) <= 4 * error, row


def test_every_mean_is_within_a_fifth_of_the_published_one():
    published = rows(ROOT / "engine" / "reproduction" / "thesis" / "published_means.csv")
    assert len(published) == 30
    for row in published:
        mean = cell_of({"model": "large", **row})[row["indicator"]].mean().item()
        assert mean == pytest.approx(float(row["mean"]), rel=0.2), row
