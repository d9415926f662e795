import numpy as np
import pandas as pd
import pytest
import xarray as xr

import flocktui
from flocktui.engine.plugins.loading import load_plugins
from flocktui.engine.support.inputs import InputError
from tests.engine.inference.flocks import as_run, false_positives, loose_v, wander, wanderers


def null_test(run, **options):
    return flocktui.null_test(run, **{"wingspan": 1, "draws": 99, "frames": 50, **options})


@pytest.mark.slow
@pytest.mark.parametrize("method", ["rotation", "time_shift"])
@pytest.mark.parametrize(("birds", "seconds"), [(5, 20), (15, 20), (5, 500), (15, 500)])
def test_few_flocks_without_an_arrangement_are_significant(method, birds, seconds):
    rates = false_positives(method, 100, birds, seconds, frames=40)
    assert rates.max() <= 0.13  # at a true 5%, one indicator in 2,000 would exceed this
    continuous = "drag_saving tip_spacing depth tip_spacing_sd depth_sd spacing_correlation"
    assert 0.025 <= rates[continuous.split()].mean() <= 0.08


def test_rotation_finds_a_v_that_a_shift_in_time_keeps():
    rotated, shifted = (null_test(loose_v(0), method=one) for one in ("rotation", "time_shift"))
    assert list(rotated) == ["observed", "null", "null_low", "null_high", "p"]
    assert rotated.p["drag_saving"] == rotated.p["share_v"] == 0.02
    assert rotated.null_high["drag_saving"] < rotated.observed["drag_saving"]
    assert shifted.null["drag_saving"] == pytest.approx(shifted.observed["drag_saving"], abs=0.03)
    assert np.isnan(rotated.p["opening_angle"])  # most draws have no arms
    assert rotated.p["flocks"] == rotated.p["polarization"] == 1


def test_a_shift_in_time_finds_birds_that_move_together():
    run = loose_v(0, noise=0.02)
    opening = 1 + 0.2 * wander(np.random.default_rng(1), (run.sizes["time"],), 2)
    tests = null_test(run.assign(x=run.x * opening), method="time_shift")
    assert tests.p["tip_spacing_sd"] == 0.02
    assert tests.observed["tip_spacing_sd"] < tests.null_low["tip_spacing_sd"]


@pytest.mark.parametrize("leaving", [0, 2])
def test_birds_that_only_keep_their_places_do_not_seem_to_move_together(leaving):
    def p(seed):
        run = loose_v(seed, birds=5, seconds=100)
        run = run.where((run.bird >= leaving) | (run.time < 50))
        options = {"draws": 39, "seed": seed, "indicators": ["drag_saving"]}
        return null_test(run, method="time_shift", **options).p.item()

    assert sum(p(seed) <= 0.05 for seed in range(20)) <= 3


def test_observed_is_what_measure_gives_and_the_seed_alone_decides():
    run = wanderers(0, 7, 10)
    run["x"] = run.x + 100 * (run.bird > 4)
    run = run.where((run.bird != 2) | (run.time < 5))
    tests = null_test(run, method="time_shift")
    measured = flocktui.measure(run, wingspan=1, window="all")
    expected = [measured[name].item() for name in tests.index]
    assert tests.observed.to_numpy() == pytest.approx(expected, nan_ok=True)
    assert tests.observed["flocks"] == 2
    pd.testing.assert_frame_equal(tests, null_test(run, method="time_shift"))
    assert not tests.equals(null_test(run, method="time_shift", seed=2))
    one = null_test(run, method="time_shift", indicators=["depth"])
    pd.testing.assert_frame_equal(one, tests.loc[["depth"]])


def test_a_users_indicator_and_the_null_flocks_size(tmp_path):
    (tmp_path / "own.py").write_text(
        "import flocktui\n"
        "@flocktui.indicator\n"
        "def radius(frame): return (frame.x.var() + frame.y.var()) ** 0.5\n"
        "@flocktui.indicator\n"
        "def side(frame): return 'left'\n"
    )
    load_plugins(["own.py"], tmp_path)
    tests = null_test(loose_v(0), draws=19, frames=5)
    assert tests.null["radius"] == pytest.approx(tests.observed["radius"])
    assert (tests.p["radius"], "side" in tests.index) == (1, False)


@pytest.mark.parametrize("model", ["large", "migrants", "flake"])
def test_simulated_runs(model):
    run = flocktui.simulate(model=model, birds=8, steps=600, run=0).isel(time=slice(500, None))
    for method in ("rotation", "time_shift"):
        tests = flocktui.null_test(run, method=method, draws=9, frames=101)
        mean = flocktui.measure(run).compactness.mean().item()
        assert tests.observed["compactness"] == pytest.approx(mean)
        assert tests.null["compactness"] == pytest.approx(mean, rel=0.3)


def trading_places(seed):
    """Far-apart pairs in one flock. In each, the birds swap places, some pairs more than others."""
    rng, frames = np.random.default_rng(seed), 1000
    x, y = 0.05 * wander(rng, (2, 8, frames), 2)
    ahead = wander(rng, (4, frames), 5) > 0
    x += np.arange(8)[:, None] * 0.9 + np.arange(8)[:, None] // 2 * 1.5
    y += (
        np.repeat(ahead, 2, axis=0) * np.tile([1.0, -1.0], 4)[:, None]
        - np.tile([0.5, -0.5], 4)[:, None]
    )
    return as_run(x=x, y=y)


def test_reciprocity_is_judged_by_shifts_in_time():
    options = {"method": "time_shift", "indicators": ["reciprocity"]}
    pairs = null_test(trading_places(0), **options).loc["reciprocity"]
    # Neighbours follow each other both ways by chance, so the null is high too.
    assert pairs.observed > 0.9
    assert pairs.null > 0.8
    with pytest.raises(InputError, match="time_shift"):
        null_test(trading_places(0), indicators=["reciprocity"])


@pytest.mark.slow
@pytest.mark.parametrize(("birds", "seconds"), [(5, 50), (15, 500)])
def test_reciprocity_is_not_invented(birds, seconds):
    options = {"method": "time_shift", "indicators": ["reciprocity"], "draws": 39}
    p = [
        null_test(wanderers(seed, birds, seconds), seed=seed, **options).p.item()
        for seed in range(150)
    ]
    assert 0.01 <= np.mean(np.array(p) <= 0.05) <= 0.1


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (None, {"method": "shuffle"}, "rotation or time_shift"),
        (None, {"draws": 0}, "draws is 0"),
        (None, {"indicators": ["formation"]}, "gives words"),
        (None, {"indicators": ["turn_delay"]}, "not a single number for each frame"),
        (lambda run: run.isel(time=0), {}, "a dimension `time`"),
        (lambda run: run.isel(bird=[0]), {}, "No frame of this run has two birds"),
        (lambda run: xr.concat([run, run], "run"), {}, r"one run at a time.*isel\(run=0\)"),
        (lambda run: "geese.csv", {}, "must be from read_tracks"),
    ],
)
def test_bad_input(change, options, message):
    run = loose_v(0, seconds=2)
    with pytest.raises(InputError, match=message):
        null_test(change(run) if change else run, **options)
