"""The Python calls give what a study stores."""

import os
import signal
import threading
import time

import numpy as np
import pytest
import xarray as xr
from matplotlib.figure import Figure

import flocktui
from flocktui.engine.report.analyses.fit import tables
from tests.engine.analyses.planted import FORMULAS, answered, write_simulated_flight

STUDY = """
seed: 5
steps: 150
tracks: {geese: {files: flock.csv, wingspan: 1.4}}
sweeps: {other: {birds: 3, runs: 2, window: 9}}
analyses:
  explain:
    fit: geese
    points: 256
    match: [depth, compactness]
    ranges: {region_depth: {from: 30, to: 200, log: true}}
    candidates: {large: , gusty: {model: migrants, ranges: {gust: {from: 0, to: 1}}}}
  published:
    fit: {compactness: {mean: 6, sd: 1}}
    points: 200
    ranges: {birds: {from: 3, to: 7}, wingspan: {from: 40, to: 60}}
  which:
    sensitivity: [compactness, share_v, opening_angle]
    birds: 5
    window: 3
    points: 16
    ranges: {arena: {from: 90, to: 900}}
  best:
    maximize: share_v
    points: 12
    runs: 4
    ranges: {birds: {from: 3, to: 6}, memory: {from: 0, to: 0.5}}
"""
A_RANGE = {"a": (0, 1)}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    home = tmp_path_factory.mktemp("calls")
    write_simulated_flight(home / "flock.csv", birds=6, steps=300, region_depth=100)
    return flocktui.read_tracks(home / "flock.csv", wingspan=1.4), answered(home, STUDY)[1]


@pytest.fixture
def formulas():
    """Models that are in no file, as in a notebook."""
    exec(compile(FORMULAS, "<cell>", "exec"), {"__name__": "__main__"})


def assert_same_bits(ours, theirs):
    xr.testing.assert_identical(ours, theirs)
    for name, variable in ours.variables.items():
        assert variable.dtype == theirs[name].dtype
        assert (
            variable.dtype == object or variable.values.tobytes() == theirs[name].values.tobytes()
        )


@pytest.mark.slow
@pytest.mark.parametrize("cores", [1, 3])
def test_each_call_gives_its_studys_dataset_to_the_bit(stored, cores):
    geese, answers = stored
    shared = {"seed": 5, "steps": 150, "cores": cores}
    calls = {
        "explain": flocktui.fit(
            geese,
            points=256,
            match=["depth", "compactness"],
            ranges={"region_depth": {"from": 30, "to": 200, "log": True}},
            candidates={"large": None, "gusty": {"model": "migrants", "ranges": {"gust": (0, 1)}}},
            **shared,
        ),
        "published": flocktui.fit(
            {"compactness": {"mean": 6, "sd": 1}},
            points=200,
            ranges={"wingspan": (40, 60), "birds": (3, 7)},
            **shared,
        ),
        "which": flocktui.sensitivity(
            ["compactness", "share_v", "opening_angle"],
            birds=5,
            window=3,
            points=16,
            ranges={"arena": (90, 900)},
            **shared,
        ),
        "best": flocktui.maximize(
            "share_v", points=12, runs=4, ranges={"birds": (3, 6), "memory": (0, 0.5)}, **shared
        ),
    }
    for name, answer in calls.items():
        assert_same_bits(answer, answers[name])


def test_a_call_with_lengths_gives_its_studys_dataset(tmp_path):
    write_simulated_flight(tmp_path / "flock.csv", birds=5, steps=300)
    fit = "fit: geese, points: 200, match: leaders, ranges: {arena: {from: 90, to: 900}}"
    text = "steps: 30\ntracks: {geese: {files: flock.csv, wingspan: 1.4}}\n"
    text += f"indicators: [depth]\nlengths: {{region_depth: 300}}\nanalyses: {{a: {{{fit}}}}}"
    answer = flocktui.fit(
        flocktui.read_tracks(tmp_path / "flock.csv", wingspan=1.4),
        points=200,
        match="leaders",
        ranges={"arena": (90, 900)},
        steps=30,
        indicators=["depth"],
        lengths={"region_depth": 300},
    )
    assert_same_bits(answer, answered(tmp_path, text)[1]["a"])
    assert '"region_depth": 6.0' in answer.frame_lengths.values[0]


@pytest.mark.slow
def test_every_figure_is_drawn_from_a_saved_dataset_alone(stored, tmp_path):
    for name, figures in {
        "explain": [None, "matched", "unmatched"],
        "published": ["estimates"],
        "which": [None, "missing"],
        "best": [None],
    }.items():
        stored[1][name].to_netcdf(tmp_path / f"{name}.nc")
        for figure in figures:
            drawn = flocktui.plot(xr.load_dataset(tmp_path / f"{name}.nc"), figure)
            assert isinstance(drawn, Figure)
            assert any(axes.has_data() for axes in drawn.axes)
    assert drawn._repr_png_().startswith(b"\x89PNG")
    (star,) = (line for line in drawn.axes[0].lines if line.get_label() == "The winner")
    assert star.get_xdata() == stored[1]["best"].best.sel(parameter="birds").item()


def test_plot_says_what_it_cannot_draw(stored):
    geese, answers = stored
    for given, figure, message in (
        (geese, None, "takes the whole dataset that fit"),
        (answers["explain"].sel(candidate="large"), None, "nothing selected"),
        (answers["best"], "nearest", "figure is 'nearest', but must be .* to draw: profile"),
    ):
        with pytest.raises(ValueError, match=message):
            flocktui.plot(given, figure)


def test_a_log_range_finds_a_peak_among_decades(formulas):
    ranges = {"a": {"from": 0.0001, "to": 100, "log": True}}
    answer = flocktui.maximize("peak", model="hill", steps=1, points=64, runs=2, ranges=ranges)
    assert answer.best.item() == pytest.approx(0.01, rel=0.01)
    assert flocktui.plot(answer).axes[0].get_xscale() == "log"
    ranges = {"a": (0.0001, 100)}
    linear = flocktui.maximize("peak", model="hill", steps=1, points=64, runs=30, ranges=ranges)
    assert "log: true would search" in linear.answer


def test_where_nothing_matters_the_winner_is_not_flattered(formulas):
    settings = {"model": "hill", "steps": 1, "points": 4, "runs": 4, "ranges": A_RANGE}
    answers = [flocktui.maximize("noise", seed=seed, **settings) for seed in range(12)]
    fresh = np.mean([answer.value for answer in answers])
    searched = np.mean([answer.first_value.max() for answer in answers])
    assert abs(fresh) < 2.5 * 0.5 / np.sqrt(12) < searched


def test_an_indicator_may_be_given_as_its_function():
    @flocktui.indicator
    def width(frame):
        return np.ptp(frame.x)

    ranges = {"arena": (100, 900)}
    answer = flocktui.minimize(width, birds=4, steps=1, points=16, runs=5, ranges=ranges)
    assert answer.best < 300


def test_a_model_that_is_not_repeatable_is_refused_before_the_long_work():
    flights = []

    @flocktui.model("fickle")
    class Fickle(flocktui.Model):
        a: float = 0

        def fly(self, streams, keep_frames):
            flights.append(self.a)
            x = np.full((self.birds, self.steps + 1), len(flights))
            return flocktui.Flight(x, x)

    with pytest.raises(ValueError, match="gave another x when it flew run 0 again"):
        flocktui.sensitivity("compactness", model="fickle", ranges=A_RANGE)
    assert len(flights) == 2


@pytest.mark.parametrize(
    ("observed", "message"),
    [("geese.csv", "must be what read_tracks gives"), (None, "fit is empty"), ({}, "fit is empty")],
)
def test_a_fit_needs_birds_or_numbers(observed, message):
    with pytest.raises(ValueError, match=message):
        flocktui.fit(observed, ranges={"arena": (90, 900)})


def test_a_long_call_shows_its_progress_and_ctrl_c_stops_it(monkeypatch, capsys):
    monkeypatch.setattr("flocktui.engine.api.analysis_runs._SECONDS_OF_SILENCE", 0)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(1.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        with pytest.raises(KeyboardInterrupt):  # it would take hours
            flocktui.sensitivity(
                "depth", birds=300, steps=100_000, search_angle=170, ranges={"memory": (0, 0.5)}
            )
    finally:
        signal.signal(signal.SIGINT, previous)
    assert "0/4096" in capsys.readouterr().err
    while any(thread.name.startswith("ThreadPool") for thread in threading.enumerate()):
        time.sleep(0.05)


def test_lengths_are_also_given_in_wingspans_and_in_the_birds_metres(stored):
    geese, _ = stored
    answer = flocktui.fit(geese, steps=300, points=256, ranges={"region_depth": ("1 m", "5 m")})
    median = answer.estimate.sel(quantile=0.5).item()
    assert (answer.range_from.item(), answer.unit.item()) == (pytest.approx(50 / 1.4), "px")
    assert answer.unit_in_metres.item() == pytest.approx(1.4 / 50)
    assert f"(region_depth) is {median * 1.4 / 50:.1f} m (" in answer.answer
    assert f" or {median / 50:.1f} wingspans (" in answer.answer
    assert [row[2:4] for row in tables(answer)["estimates"].rows] == [
        ["m", "1 to 5"],
        ["wingspans", "0.7143 to 3.571"],
        ["px", "35.71 to 178.6"],
    ]


@pytest.mark.slow
def test_a_users_length_without_its_unit_is_not_held_against_metres(stored):
    @flocktui.indicator
    def width(frame):
        return np.ptp(frame.x)

    @flocktui.indicator(unit="length")
    def breadth(frame):
        return np.ptp(frame.x)

    @flocktui.indicator(of="flight")
    def last_width(flight):
        return np.ptp(flight.x[:, -1])

    @flocktui.indicator(of="flight", unit="length")
    def last_breadth(flight):
        return np.ptp(flight.x[:, -1])

    settings = {"steps": 100, "points": 200, "ranges": {"region_depth": (30, 200)}}
    with pytest.raises(ValueError, match=r'last_width changes with the unit .* unit="length"'):
        flocktui.fit(stored[0], match=["depth", "last_width"], **settings)
    answer = flocktui.fit(stored[0], match=["width", "last_breadth"], **settings)
    in_metres, in_wingspans = (answer.predicted.sel(compared=name) for name in ("width", "breadth"))
    np.testing.assert_allclose(in_metres, 1.4 * in_wingspans)
    assert "holds last_breadth of whole runs" in answer.headline
