"""The measures of dynamics, on flights whose answers are known."""

import numpy as np
import pytest

import flocktui
from flocktui.engine.indicators.dynamics import flight as one_flight
from flocktui.engine.indicators.dynamics.measures import MEASURES
from tests.engine.indicators.planted import as_tracks, planted_v, table_of, with_noise

NAMES = list(MEASURES)
OF_TURNS, OF_WANDER = {"follow_lag", "sway_gain", "turning"}, {"jitter", "jitter_time"}


def measured(flight):
    values = flocktui.measure(flight, indicators=NAMES)
    return {name: values[name].item() for name in NAMES}


def reasons(flight):
    values = flocktui.measure(flight, indicators=NAMES)
    lacking = [name for name in NAMES if values[name].isnull()]
    return {name: values[name].note for name in lacking}


def swinging(seconds=60, rate=10, lag=0.12):
    place, time = np.arange(5)[:, None], np.arange(round(seconds * rate)) / rate
    swing = 1.05**place * 0.3 * np.sin(2 * np.pi * (time - lag * place) / 8)
    return 1.25 * place + swing + 1j * (17 * time - 1.96 * place)


def averaged(positions, frames):
    return np.lib.stride_tricks.sliding_window_view(positions, frames, axis=1).mean(axis=2)


def noisy_v(seed, seconds=60, sd=0.05, **truth):
    rng = np.random.default_rng(seed)
    return with_noise(rng, planted_v(rng, seconds, **truth), sd)


@pytest.mark.parametrize(("angle", "rate"), [(0, 10), (2.2, 10), (4, 60), (1, 5)])
def test_a_sine_gives_its_lag_and_gain_on_any_course_and_at_any_rate(angle, rate):
    found = measured(as_tracks(swinging(rate=rate) * np.exp(1j * angle) + 5e5, rate))
    assert found["follow_lag"] == pytest.approx(0.1196, abs=3e-4)
    assert found["travel_time"] == pytest.approx(0.1153, abs=1e-4)
    assert found["sway_gain"] == pytest.approx(1.0502, abs=3e-4)


@pytest.mark.parametrize(("lag", "gain"), [(0.12, 1.05), (0, 1), (-0.12, 0.95)])
@pytest.mark.parametrize(("sd", "tolerance"), [(0.05, 1), (0.25, 2)])
def test_planted_lags_and_gains_come_back_under_noise(lag, gain, sd, tolerance):
    flight = as_tracks(noisy_v(1, 300, sd, lag=lag, gain=gain))
    found = flocktui.flight_means(flight, indicators=NAMES)
    assert found["mean"].follow_lag == pytest.approx(lag, abs=0.008 * tolerance)
    assert found["mean"].sway_gain == pytest.approx(gain, abs=0.016 * tolerance)  # four SDs
    assert found["mean"].tracker_noise == pytest.approx(sd, rel=0.02)
    assert found.low.follow_lag < lag < found.high.follow_lag < found.low.follow_lag + 0.1
    assert found.low.sway_gain < gain < found.high.sway_gain < found.low.sway_gain + 0.15


def test_jitter_is_the_wander_and_not_the_noise():
    rng = np.random.default_rng(2)
    exact = planted_v(rng, 300, sway=0, wander=0.15 / 2**0.5)
    clean, noisy = (measured(as_tracks(with_noise(rng, exact, sd))) for sd in (0.02, 0.28))
    assert clean["jitter"] == pytest.approx(0.88 * 0.15, rel=0.04)  # it is the wander within 8 s
    assert noisy["jitter"] == pytest.approx(clean["jitter"], rel=0.08)
    assert clean["jitter_time"] == pytest.approx(0.8, abs=0.06)


def test_birds_that_never_react_lag_by_their_travel_time():
    run = flocktui.simulate(
        model="dynamic", start="v", matching_time=1e9, sway=0, run=0, indicators=NAMES
    )
    assert run.follow_lag.item() == pytest.approx(run.travel_time.item(), abs=0.01)
    assert run.travel_time == pytest.approx(1.96 / 17, abs=0.005)


@pytest.mark.parametrize("radius", [200, 500])
def test_a_steady_curve_adds_to_the_turning_and_changes_no_lag_or_gain(radius):
    straight = noisy_v(3, 200, lag=0.3, gain=1.2, sway=0.4, birds=3)
    curved = (radius + straight.real) * np.exp(1j * straight.imag / radius)
    ours, theirs = measured(as_tracks(curved)), measured(as_tracks(straight))
    assert ours["follow_lag"] == pytest.approx(theirs["follow_lag"], abs=0.01)
    assert ours["sway_gain"] == pytest.approx(theirs["sway_gain"], abs=0.02)
    steady = np.degrees(17 / radius)
    assert ours["turning"] == pytest.approx(np.hypot(theirs["turning"], steady), rel=0.05)


@pytest.mark.parametrize("rate", [29.97, 30, 60])
def test_times_in_whole_milliseconds_give_the_noise_of_exact_ones(rate):
    table = table_of(noisy_v(3, 30, sd=0.1, rate=rate), rate)
    rounded = flocktui.read_tracks(table.round({"time": 3}), wingspan=1.4)
    assert measured(rounded)["tracker_noise"] == pytest.approx(0.1, rel=0.04)


def test_a_known_wind_changes_nothing_and_an_unknown_one_the_travel_time():
    still = noisy_v(3)
    blown = still + (3 - 5j) * np.arange(still.shape[1]) / 10
    assert measured(as_tracks(blown, wind=[3, -5])) == pytest.approx(measured(as_tracks(still)))
    assert measured(as_tracks(blown))["travel_time"] > 0.14


def test_flocks_on_other_courses_are_measured_each_by_itself():
    flock = noisy_v(4)
    # The second crosses the first in the middle of a block.
    crossing = flock[0, 250] + (flock - flock[0, 250]) * np.exp(2.5j) + 0.7
    assert measured(as_tracks(np.vstack([flock, crossing]))) == pytest.approx(
        measured(as_tracks(flock))
    )


def test_time_on_the_ground_and_birds_that_come_late_change_nothing():
    flock = noisy_v(5, seconds=20)
    early = flock[:, :1] - 1.7j * np.arange(23, 0, -1)
    early[3:] = np.nan
    landed = np.repeat(flock[:, -1:] + 200, 150, axis=1)
    whole = np.hstack([early, flock, np.nan * landed, landed])
    assert measured(as_tracks(whole)) == pytest.approx(measured(as_tracks(flock)))


def test_birds_that_each_are_in_view_for_a_short_time_get_short_blocks():
    flock = swinging(seconds=14)
    for bird in range(5):
        flock[bird, : 15 * bird] = flock[bird, 15 * bird + 80 :] = np.nan
    assert measured(as_tracks(flock))["follow_lag"] == pytest.approx(0.12, abs=0.03)


@pytest.mark.parametrize(
    ("flight", "spoilt", "words"),
    [
        (lambda: as_tracks(noisy_v(6, seconds=4.8)), set(NAMES), "fly together for 5 s"),
        (lambda: as_tracks(noisy_v(6)[:, ::10], rate=1), set(NAMES), "1 s apart"),
        (lambda: as_tracks(noisy_v(6)[[0, 13]]), set(NAMES), "No bird stays behind another"),
        (lambda: as_tracks(noisy_v(6)).isel(time=[0, 1, 5]), set(NAMES), "evenly spaced"),
        (lambda: flocktui.simulate(birds=5, steps=200, run=0), set(NAMES), "no duration"),
        (lambda: as_tracks(noisy_v(6, 300, sd=0.5)), OF_WANDER, "noise is 0.50 m"),
        (lambda: as_tracks(noisy_v(6, sd=0)), OF_WANDER, "These tracks were smoothed"),
        (lambda: as_tracks(noisy_v(6, sd=0)[:, ::2], rate=5), OF_WANDER, "were smoothed"),
        (lambda: as_tracks(averaged(noisy_v(6), 11)), OF_WANDER, "were smoothed"),
        (lambda: as_tracks(averaged(noisy_v(6), 11).round(2)), OF_WANDER, "were smoothed"),
        (lambda: as_tracks(noisy_v(6, sd=0), error=0), set(), ""),
        (lambda: as_tracks(noisy_v(6, sd=0.006)), set(), ""),
        (lambda: as_tracks(noisy_v(6), error=[0.1, 1]), OF_WANDER, "error is not under 0.3 m"),
        (lambda: as_tracks(noisy_v(6, sway=0)), OF_TURNS, "swing together too little"),
        (
            lambda: as_tracks(with_noise(np.random.default_rng(1), swinging(lag=0.6), 0.01)),
            {"follow_lag", "sway_gain"},
            "lag reads over 0.4 s",
        ),
    ],
)
def test_a_measure_that_a_flight_spoils_has_no_value_and_a_reason(flight, spoilt, words, capsys):
    found = reasons(flight())
    assert found.keys() == spoilt
    assert all(words in reason for reason in found.values())
    assert words in capsys.readouterr().err


def test_degrees_give_a_jitter_only_if_their_error_is_stated_to_be_small():
    table = table_of(noisy_v(7))
    table = table.assign(lon=table.pop("x") / 111_320, lat=table.pop("y") / 110_574)
    unstated, stated = (
        flocktui.read_tracks(table, wingspan=1.4, **error) for error in ({}, {"error": 0.05})
    )
    assert reasons(unstated).keys() == OF_WANDER
    assert measured(stated) == pytest.approx(measured(as_tracks(noisy_v(7))), rel=0.01)


def test_a_simulated_flight_is_never_taken_for_a_smoothed_one():
    gentle = {"gust_speed": 0.1, "sensing_noise": 0.02, "sway": 0.1}
    run = flocktui.simulate(model="dynamic", start="v", **gentle, run=0, indicators=NAMES)
    assert run.tracker_noise < 0.001
    assert measured(run) == pytest.approx({name: run[name].item() for name in NAMES})
    assert run.jitter > 0


def test_a_flight_of_five_seconds_has_values_but_no_intervals():
    found = flocktui.flight_means(as_tracks(noisy_v(8, seconds=5))).loc[NAMES]
    assert found["mean"].notna().all()
    assert (found.note == "too short to tell").all()


def test_the_measures_share_one_calculation(monkeypatch):
    calls, links_of = [], one_flight.links_of
    monkeypatch.setattr(one_flight, "links_of", lambda *given: calls.append(1) or links_of(*given))
    measured(as_tracks(noisy_v(9)))
    assert len(calls) == 1
