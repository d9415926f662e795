import numpy as np
import pytest

import flocktui
from tests.engine.inference.flocks import RATE, as_run, following_a_course, loose_v, turning

DELAYS = np.array([0.53, 0.1, 0, -0.27])


def measure(run, *names):
    return flocktui.measure(run, wingspan=1, scale=1, indicators=names)


@pytest.mark.parametrize(("noise", "error"), [(0, 0.01), (0.1, 0.06)])
def test_planted_delays_are_recovered_between_frames(noise, error):
    measured = measure(turning(0, DELAYS, noise=noise), "turn_delay", "mean_turn_delay")
    delays = measured.turn_delay
    planted = np.where(np.eye(4), np.nan, DELAYS[:, None] - DELAYS)
    assert (delays.dims, delays.units) == (("bird", "other"), "s")
    assert delays.values == pytest.approx(planted, abs=error, nan_ok=True)
    np.testing.assert_array_equal(delays.values, -delays.values.T)
    assert measured.mean_turn_delay.values == pytest.approx(np.nanmean(planted, 1), abs=error)


def test_the_peak_is_that_of_the_plain_definition():
    run = turning(1, [0.4, 0], seconds=40, noise=0.3)
    run = run.where((run.bird == 0) | (abs(run.time - 20) > 3))
    run["x"] = run.x + 200 * (run.bird * (run.time < 8))
    is_near = abs(run.x[0] - run.x[1]) <= 150

    def peak(bird, other):
        means = [
            np.cos(run.heading[bird] - run.heading[other].shift(time=-lag)).where(is_near).mean()
            for lag in range(-10, 11)
        ]
        best = int(np.argmax(means))
        a, b, _ = np.polyfit([-1, 0, 1], means[best - 1 : best + 2], 2)
        return (best - 10 - b / 2 / a) / RATE

    expected = (peak(0, 1) - peak(1, 0)) / 2
    assert measure(run, "turn_delay").turn_delay[0, 1] == pytest.approx(expected)


@pytest.mark.parametrize(
    "run",
    [
        lambda: turning(0, [0.4, 0], turns=0.1),
        lambda: turning(0, [3, 0]),
        lambda: turning(0, [0.4, 0], noise=1.5),
        lambda: turning(0, [0.4, 0]).pipe(lambda run: run.assign(x=run.x * 76)),
        lambda: turning(0, [0.4, 0]).drop_vars("heading"),
    ],
    ids=["straight", "too late", "unlike", "too far", "no headings"],
)
def test_no_delay_is_made_up(run):
    assert measure(run(), "turn_delay").turn_delay.isnull().all()


@pytest.mark.parametrize("every", [1, 2, 5, 10])
def test_a_delay_is_right_or_has_a_reason_for_having_no_value(every, capsys):
    table = following_a_course(0, [0.3, 0])
    geese = flocktui.read_tracks(table[(table.time * RATE).round() % every == 0], wingspan=1.4)
    delay = flocktui.measure(geese, indicators=["turn_delay"]).turn_delay
    if every <= 2:
        assert delay[0, 1] == pytest.approx(0.3, abs=0.02)
    else:
        assert delay.isnull().all()
        assert delay.note.startswith(f"The frames are {every // RATE} s apart")
        assert delay.note in capsys.readouterr().err


def test_frames_that_were_dropped_are_refused():
    with pytest.raises(ValueError, match="evenly spaced frames"):
        measure(turning(0, DELAYS).drop_isel(time=50), "turn_delay")


def test_time_behind_and_reciprocity():
    # Bird 1 follows 0 for three frames, and 0 follows 1 for one. Bird 2 follows 1 while near.
    x = np.array([[0.0] * 4, [0.9] * 4, [1.8, 1.8, np.nan, 50]])
    y = np.array([[0.0] * 4, [-1, -1, -1, 1], [-2, -2, np.nan, 0]])
    measured = measure(as_run(x=x, y=y), "time_behind", "reciprocity")
    expected = np.array([[np.nan, 0.25, 0], [0.75, np.nan, 0], [0, 1, np.nan]])
    np.testing.assert_array_equal(measured.time_behind, expected)
    known = ~np.isnan(expected)
    assert measured.reciprocity == pytest.approx(
        np.corrcoef(expected[known], expected.T[known])[0, 1]
    )


def test_places_count_from_the_leader_and_are_negative_on_its_left():
    places = measure(loose_v(0, birds=19, seconds=2, noise=0.01), "arm_place").arm_place
    assert (places == places.bird - 9).all()
