import numpy as np
import pytest
import xarray as xr

import flocktui
from flocktui.engine.models.registry import make_model
from tests.reference import rivals

RIVALS = ["reynolds", "flake", "fuzzy"]
PX = 50 / 15
CROWDED = {"birds": 12, "arena_width": 170, "arena_height": 120}


@pytest.mark.parametrize("world", ["torus", "plane"])
@pytest.mark.parametrize(
    "parameters",
    [
        {"model": "reynolds", "steps": 60},
        {"model": "flake", "steps": 60},
        {"model": "flake", "steps": 30, "view_angle": 200, "field_of_view": 360, "inertia": 0.7},
        {"model": "fuzzy", "steps": 12},
        {"model": "fuzzy", "steps": 6, "neighbours": "all", "attraction_weight": 3},
    ],
    ids=str,
)
def test_against_the_plain_reference(parameters, world):
    given = {**parameters, **CROWDED, "world": world}
    p = make_model(given).parameters()
    run = flocktui.simulate(**given).isel(run=0)
    stored = (run.x + 1j * run.y).values.T / PX
    places, velocities = stored[0], np.exp(1j * run.heading.values[:, 0])
    for time in range(1, p["steps"] + 1):
        places, velocities = rivals.step(p, places, velocities)
        expected = places if world == "plane" else places.real % 170 + 1j * (places.imag % 120)
        assert stored[time] == pytest.approx(expected, abs=1e-3)
        assert np.exp(1j * run.heading.values[:, time]) == pytest.approx(
            velocities / abs(velocities), abs=1e-3
        )


def test_a_boid_backs_off_from_one_just_ahead():
    # Avoid gives (0, -1): v = 0.95 - 0.05, and the move is 3 v. The one ahead sees nothing.
    start = {"x": [0, 0], "y": [0, 10 * PX]}
    run = flocktui.simulate(model="reynolds", world="plane", heading_spread=0, start=start, steps=1)
    assert run.y_final.values[0] / PX == pytest.approx([2.7, 10 + 2.85])


def test_reynolds_is_flake_without_the_view_rule():
    reynolds = flocktui.simulate(model="reynolds", steps=300)
    xr.testing.assert_equal(reynolds, flocktui.simulate(model="flake", view_weight=0, steps=300))


@pytest.mark.parametrize("model", RIVALS)
def test_coincident_birds_and_a_standstill_leave_positions_finite(model):
    halt = {"max_acceleration": 1} if model == "fuzzy" else {"inertia": 0}
    start = {"x": [7] * 4, "y": [7] * 4}
    run = flocktui.simulate(
        model=model, start=start, heading_spread=0, min_speed=0, steps=20, **halt
    )
    assert (run.y.isel(time=-1) == run.y.isel(time=-2)).all()
    assert np.isfinite([run.x, run.y, run.heading]).all()
    assert np.isfinite([run.drag_saving, run.line_share, run.polarization, run.flocks]).all()


@pytest.mark.parametrize("start", ["random", "circle", "line"])
@pytest.mark.parametrize("model", RIVALS)
def test_indicators_without_meaning_are_nan(model, start):
    run = flocktui.simulate(model=model, start=start, steps=50).isel(run=0)
    for name in (
        "stable",
        "stabilization_time",
        "leaders",
        "groups",
        "segments",
        "segment_distance",
    ):
        assert np.isnan(run[name])
    assert run.formation.item() == ""
    measured = flocktui.measure(run.x, run.y, run.heading).isel(time=-1)
    for name in ("drag_saving", "line_share", "polarization", "flocks"):
        assert measured[name] == run[name]


def test_a_flock_is_taken_off_the_torus_and_turned_to_its_heading():
    k = np.arange(-4, 5)
    v = 45 * k - 30j * np.abs(k)
    upright = flocktui.measure(v.real, v.imag)
    turned = v * np.exp(2j)
    found = flocktui.measure(
        turned.real % (640 * PX), turned.imag % (480 * PX), np.full(9, np.pi / 2 + 2), model="flake"
    )
    assert (found.flocks, found.line_share, found.polarization) == (1, 1, pytest.approx(1))
    assert found.bird_drag_saving.values == pytest.approx(upright.bird_drag_saving.values)
    assert found.compactness == pytest.approx(360)


def test_birds_that_fly_opposite_ways_are_not_polarized():
    found = flocktui.measure([0, 1000], [0, 0], [0, np.pi], model="flake")
    assert (found.polarization, found.flocks) == (pytest.approx(0), 2)


def test_without_headings_what_needs_them_is_nan():
    found = flocktui.measure([0, 45], [0, 30], model="flake")
    assert np.isnan([found.polarization, found.drag_saving, *found.bird_drag_saving]).all()
