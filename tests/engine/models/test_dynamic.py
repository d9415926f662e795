"""The birds in metres and seconds, against their reference and against control theory."""

import re
import tracemalloc

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.signal import lsim

import flocktui
from flocktui.engine.models.dynamic import flight as stretches
from flocktui.engine.models.dynamic import surroundings
from flocktui.engine.models.dynamic.noise import smooth_noise
from flocktui.engine.models.thesis import walls
from flocktui.engine.simulation.again import model_of
from flocktui.engine.simulation.changes import Change, ChangingRun
from flocktui.engine.simulation.fly import fly_run
from flocktui.engine.support.inputs import InputError
from tests.engine.cases import odd_dynamic
from tests.reference import dynamic as reference

CALM = {"gust_speed": 0, "sway": 0, "sensing_noise": 0}
ACROSS, DEPTH, SPEED = 1.4 * (0.5 + np.pi / 8), 1.96, 17


def flown(seed=1, keep_frames=True, **parameters):
    return fly_run(
        flocktui.Dynamic(model="dynamic", **parameters), seed, 0, keep_frames=keep_frames
    )


def echelon(birds, error=0):
    places = np.arange(birds)
    return {"x": ACROSS * places + error * (places > 0), "y": -DEPTH * places}


def assert_same_as_reference(model, seed):
    positions, velocities = reference.fly(model.parameters(), seed, 0)
    run = fly_run(model, seed, 0, keep_frames=True)
    assert np.allclose(run.x + 1j * run.y, positions, rtol=0, atol=1e-7), model.parameters()
    assert np.allclose(run.tracks["flight_speed"] * np.exp(1j * run.heading), velocities)
    end = fly_run(model, seed, 0, keep_frames=False)
    assert not end.differences(run)


@pytest.mark.parametrize("cases", [range(12), pytest.param(range(12, 200), marks=pytest.mark.slow)])
def test_it_flies_as_its_reference(cases):
    for case in cases:
        assert_same_as_reference(odd_dynamic(case, steps=30), case)


@pytest.mark.slow
def test_a_large_flock_flies_as_its_reference(monkeypatch):
    assert_same_as_reference(flocktui.Dynamic(model="dynamic", birds=90, steps=30), 1)
    monkeypatch.setattr(walls, "_FEW_BIRDS", 0)
    for case in range(20):
        assert_same_as_reference(odd_dynamic(case, most_birds=30, steps=20), case)


@pytest.mark.parametrize(
    ("others", "seeks", "words"),
    [
        ([(1, -2)], "upwash", "Lead"),
        ([(4, 8)], "upwash", "Approach.* 1.25 m left of bird 1's path"),
        ([(0.3, 2)], "upwash", "Station.* 1.25 m left of bird 1's path"),
        ([(1.25, 2), (0, 4)], "upwash", "Station.* left of bird 2"),
        ([(1.5, 2)], "view", "Hold: its view ahead is clear.*bird 1"),
        ([(0.3, 2)], "view", r"Station.* 0.98 m left of bird 1\."),
        ([(0.3, 0.5)], "upwash", "Give way.*bird 1"),
    ],
)
def test_it_explains_a_birds_choice(others, seeks, words):
    x, y = zip((0, 0), *others, strict=True)
    model = flocktui.Dynamic(start={"x": x, "y": y}, seeks=seeks, steps=3, **CALM)
    said = model.explain(model.fly(flocktui.Streams(1, 0), True), 0, 0)
    assert re.match(words, said)


def with_sway(monkeypatch, wave):
    """Makes a leader wish for this sideways speed, times `sway`, in the middle of each frame."""

    def noise(seed, places, columns):
        if columns == 1:
            return wave(2 * places + 0.05)[:, None]
        return smooth_noise(seed, places, columns)

    monkeypatch.setattr(surroundings, "smooth_noise", noise)


def transfer(frequency, delay=0.1, matching=0.25, closing=2, travel=DEPTH / SPEED):
    z = 1j * frequency
    loop = (z + 1 / closing) * np.exp(-z * delay) / matching
    return np.exp(-z * travel) * loop / (z**2 + loop)


def response(monkeypatch, frequency, **parameters):
    """Each follower's swing at this frequency over that of the bird ahead, as a complex number."""
    with_sway(monkeypatch, lambda time: np.sin(frequency * time))
    run = flown(start=echelon(4), **CALM | {"sway": 0.05}, warm_up=40, **parameters)
    phase = frequency * 0.1 * np.arange(601)
    terms = np.column_stack([np.cos(phase), -np.sin(phase), 1 + 0 * phase])
    cosine, sine, _ = np.linalg.lstsq(terms, run.x.T)[0]
    swings = cosine + 1j * sine
    return swings[1:] / swings[:-1]


@pytest.mark.parametrize("frequency", [0.5, 1, 2, 4])
def test_a_calm_echelon_has_the_gain_and_lag_of_its_transfer_function(monkeypatch, frequency):
    found, expected = response(monkeypatch, frequency), transfer(frequency)
    assert np.abs(found) == pytest.approx([abs(expected)] * 3, abs=0.002)
    assert -np.angle(found) / frequency == pytest.approx(
        [-np.angle(expected) / frequency] * 3, abs=0.002
    )


def delay_limit(matching=0.25, closing=2):
    """The delay at which the loop of one follower has a gain of 1 and a phase of -180°."""
    crossover = brentq(lambda f: abs(1j * f + 1 / closing) / matching - f**2, 0.01, 100)
    return np.arctan(crossover * closing) / crossover


@pytest.mark.parametrize(("matching", "closing"), [(0.25, 2), (0.6, 1)])
def test_a_pair_is_stable_up_to_the_delay_that_theory_gives(matching, closing):
    def growth(delay):
        times = {"matching_time": matching, "closing_time": closing, "reaction_delay": delay}
        run = flown(start=echelon(2, error=1e-4), **CALM, **times, steps=900, substeps=4)
        error = np.abs(run.x[1] - run.x[0] - ACROSS)
        return error[-200:].max() / error[200:400].max()

    assert delay_limit() == pytest.approx(0.359, abs=0.001)
    limit = delay_limit(matching, closing)
    assert growth(limit - 0.005) < 1 < growth(limit + 0.005)


def test_a_follower_closes_on_its_station():
    run = flown(start=echelon(2, error=0.3), **CALM, steps=50)
    assert run.x[1, [10, 20, 50]] - ACROSS == pytest.approx([0.1865, 0.1045, 0.0184], abs=5e-4)


def test_errors_grow_down_a_line_as_in_the_equations_of_seiler_and_others(monkeypatch):
    def wish(time):  # the leader's speed in their article, and what it takes to change that
        speed = 0.2 * np.sin(0.5 * time) + 0.05 * np.sin(1.5 * time)
        return speed + 0.1 * np.cos(0.5 * time) + 0.075 * np.cos(1.5 * time)

    with_sway(monkeypatch, wish)
    # Their birds have no delay, and aim at the bird ahead and not at its older path.
    line = {"x": ACROSS * np.arange(5), "y": -0.71 * np.arange(5)}
    prompt = {
        "reaction_delay": 0.0005,
        "substeps": 100,
        "airspeed": 60,
        "station_depth": 0.71 / 1.4,
    }
    run = flown(start=line, **CALM | {"sway": 1}, **prompt, matching_time=1, steps=250)
    time = np.arange(251) / 10
    path = 0.4 * (1 - np.cos(0.5 * time)) + (1 - np.cos(1.5 * time)) / 30
    for bird in range(5):
        assert np.ptp(run.x[bird]) == pytest.approx(np.ptp(path), abs=0.005)
        path = lsim(([1, 0.5], [1, 1, 0.5]), path, time)[1]
    assert np.ptp(run.x[4]) > 2 * np.ptp(run.x[0])


def test_finer_steps_converge_as_a_method_of_second_order():
    exact = flown(start="v", steps=300, substeps=100).x
    errors = [np.abs(flown(start="v", steps=300, substeps=n).x - exact).max() for n in (2, 4, 8)]
    assert errors[0] < 0.01
    assert errors[0] > 3 * errors[1] > 9 * errors[2]


def test_the_noise_has_its_variance_and_correlation_and_can_be_read_in_any_order():
    places = np.arange(-20_000, 20_000) / 4
    noise = smooth_noise(5, places, 3)
    for lag in (0, 2, 4, 8):
        covariance = (noise[lag:] * noise[: len(noise) - lag]).mean()
        assert covariance == pytest.approx(np.exp(-((lag / 4) ** 2)), abs=0.03)
    assert abs((noise[:, 0] * noise[:, 1]).mean()) < 0.04
    assert np.array_equal(smooth_noise(5, places[19_990:20_010], 3), noise[19_990:20_010])


def test_a_flight_is_the_same_in_any_stretches_and_after_a_warm_up(monkeypatch):
    whole = flown(steps=300)
    assert np.array_equal(flown(steps=100, warm_up=20).x, whole.x[:, 200:])
    monkeypatch.setattr(stretches, "_LONGEST_STRETCH", 7)
    assert not whole.differences(flown(steps=300))


def test_memory_does_not_grow_with_a_flight_whose_frames_are_not_kept():
    def peak(steps):
        tracemalloc.start()
        flown(steps=steps, keep_frames=False)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(10)
    assert peak(30_000) < 1.1 * peak(3000)


def what_if(run, step, x, y):
    model, end = model_of(run.setup), step + run.steps
    return ChangingRun.of(run, model).changed(Change(step, model, (x, y))).until(end).run(end)


def test_a_what_if_flies_on_with_the_birds_history():
    run = flown(steps=200, warm_up=5, reaction_delay=0.25)
    x, y = run.x[:, 80].copy(), run.y[:, 80].copy()
    undisturbed = what_if(run, 80, x, y)
    assert np.array_equal(undisturbed.x[:, :201], run.x)
    leader, last = y.argmax(), y.argmin()
    x[last] = y[last] = np.nan
    without = what_if(run, 80, x, y)
    assert np.isnan(without.x[last, 80:]).all()
    assert np.array_equal(without.traits["induced_power"], run.traits["induced_power"])
    assert np.array_equal(without.x[leader, :201], run.x[leader])


def test_a_what_if_may_remove_the_only_bird():
    gone = np.array([np.nan])
    run = what_if(flown(birds=1, steps=20), 10, gone, gone)
    assert np.isnan(run.x[0]).tolist() == [False] * 10 + [True] * 21


def nearest_pass(run):
    places = run.x + 1j * run.y
    first, second = np.triu_indices(len(places), 1)
    return np.abs(places[first] - places[second]).min() / run.setup.space.wingspan


@pytest.mark.parametrize("seeks", ["upwash", "view"])
def test_birds_sort_themselves_into_a_v_or_a_j_and_keep_apart(seeks):
    runs = flocktui.simulate(model="dynamic", seeks=seeks, runs=60)
    assert runs.formation.isin(["v", "j"]).mean() > 0.9
    # Birds that never give way pass this near in a fifth of the runs.
    assert sum(nearest_pass(flown(seed, seeks=seeks, steps=200)) < 1 / 4 for seed in range(60)) <= 2


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"reaction_delay": 0.02}, "reaction_delay is 0.02, but must be at least 0.025.*substeps"),
        ({"reaction_delay": 0}, "reaction_delay is 0, but must be a number, above 0"),
        ({"matching_time": 0.15, "substeps": 1}, "matching_time is 0.15, but must be at least 0.2"),
        ({"gust_length": 4, "airspeed": 50}, "gust_length is 4, but must be at least 5"),
        ({"speed_range": 17}, "below airspeed"),
        ({"species": "dodo"}, "species is 'dodo', but must be .*greylag_goose.*whooper_swan"),
        ({"start": {"x": [0], "y": [0], "z": [1]}}, "fly in a plane"),
    ],
)
def test_what_cannot_be_flown_is_refused(given, words):
    with pytest.raises(InputError, match=words):
        flocktui.simulate(model="dynamic", **given)
