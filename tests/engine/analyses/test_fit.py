"""Fits to tracks that have a tracker's errors."""

import html
import re

import numpy as np
import pytest
import xarray as xr

import flocktui
from flocktui.engine.simulation import designs
from tests.engine.analyses.planted import answered, write_flight
from tests.engine.analyses.tracked import (
    Tracker,
    drawn_truth,
    fitted_together,
    scores,
    tracked,
    write_tracks,
)
from tests.studies import plan_for, study_from

BIRDS, POINTS = 8, 512
TRUTH = {"region_depth": 120, "optimal_spacing": -12, "gust": 0.3, "region_width": 30}
STUDY = f"""
tracks: {{flock: {{files: flock.csv, wingspan: 1.4}}}}
analyses: {{explain: {{fit: flock, points: {POINTS}}}}}
"""


@pytest.fixture
def fly(tmp_path):
    rng = np.random.default_rng(0)

    def flight(birds=BIRDS, tracker=Tracker(0.05, is_stated=True), candidate="upwash", **changes):  # noqa: B008
        truth = TRUTH | changes if candidate == "upwash" else changes
        return tracked(tmp_path / "flock.csv", candidate, truth, birds, tracker, rng)

    return flight


@pytest.fixture
def no_flying(monkeypatch):
    return lambda: monkeypatch.setattr(designs, "fly_run", None)


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    home = tmp_path_factory.mktemp("fit")
    write_tracks(home / "flock.csv", "upwash", TRUTH, BIRDS, Tracker(), np.random.default_rng(1))
    folder, answers = answered(home, STUDY)
    return folder, answers["explain"]


@pytest.mark.slow
def test_the_planted_rule_and_its_parameters_are_found(reported):
    answer = reported[1]
    assert answer.candidate.values.tolist() == ["upwash", "view", "scatter"]
    assert answer.sizes["indicator"] == 36
    upwash = answer.sel(candidate="upwash")
    for name, width in (("region_depth", 225), ("optimal_spacing", 30)):
        low, _, high = upwash.estimate.sel(parameter=name).values
        assert low < TRUTH[name] < high < low + 0.7 * width
    assert upwash.can_explain
    assert upwash.probability > 0.75
    assert answer.confusion.sum("chosen").values == pytest.approx([1, 1, 1])
    for words in (
        r"\(region_depth\) is [\d.]+ m \(.*\), or [\d.]+ wingspans",
        r"an error \(SD\) of 0.02 to 2 m, 8 birds seen and up to 2 unseen, and an unknown wind",
        "Stating the tracks' error would sharpen it",
        "not every bird that seeks upwash",
    ):
        assert re.search(words, answer.headline)
    assert "settled" not in answer.answer


@pytest.mark.slow
def test_the_report_says_each_thing_once(reported):
    folder, answer = reported
    page = html.unescape((folder / "report.html").read_text())
    assert "<h1>Which rule explains flock?</h1>" in page
    for line in (*answer.answer.splitlines(), answer.method, "<code>joint-explain</code>"):
        assert page.count(line) == 1
    for figure in ("nearest", "estimates", "joint", "matched"):
        assert all(axes.has_data() for axes in flocktui.plot(answer, figure).axes)


@pytest.mark.slow
def test_a_call_gives_the_studys_answer_and_other_tracks_fly_nothing(reported, fly, no_flying):
    folder, answer = reported
    flock = flocktui.read_tracks(folder.parents[1] / "flock.csv", wingspan=1.4)
    xr.testing.assert_identical(flocktui.fit(flock, points=POINTS), answer)
    other = fly(tracker=Tracker(0.2, is_stated=True))
    no_flying()
    assert "error (SD) of 0.2 m" in flocktui.fit(other, points=POINTS).headline
    stated = STUDY.replace("1.4}", "0.7, scale: 0.5, error: 0.1, wind: [1, 0]}")
    assert "To simulate" not in " ".join(plan_for(folder.parent, stated).forecast)


@pytest.mark.slow
@pytest.mark.parametrize(
    "tracker", [Tracker(0.15), Tracker(0.5, wind=1, unseen=1, height_error=1.5)], ids=str
)
def test_the_fit_is_calibrated_under_a_trackers_errors(tmp_path, tracker):
    """A small form of tests/benchmarks/fit_calibration.py, with bounds that allow for its size."""
    rng = np.random.default_rng(2)
    for candidate in ("upwash", "view"):
        truths = [drawn_truth(candidate, rng) for _ in range(100)]
        cases = [
            [tracked(tmp_path / "flock.csv", candidate, truth, BIRDS, tracker, rng)]
            for truth in truths
        ]
        found = scores(candidate, truths, fitted_together(cases, points=1024))
        assert found["sure and wrong"] <= 0.06
        assert found["rejected"] <= 0.12
        assert found["least coverage"] >= 0.78
        assert found["right"] > 0.5


@pytest.mark.slow
def test_still_air_is_not_rejected_for_a_trackers_errors(fly):
    flights = [[fly(tracker=Tracker(0.15), gust=0)] for _ in range(20)]
    fits = [fit["upwash"] for fit in fitted_together(flights, points=POINTS)]
    assert sum(fit.posterior.adequacy < 0.05 for fit in fits) <= 3
    assert np.median([fit.estimate("gust")[0] for fit in fits]) < 0.1


@pytest.mark.slow
def test_a_flock_with_no_rule_is_taken_for_one(fly):
    flocks = [[fly(candidate="scatter", scatter_width=300, scatter_depth=400)] for _ in range(10)]
    fits = fitted_together(flocks, points=POINTS)
    assert sum(fit["scatter"].posterior.probability > 0.5 for fit in fits) >= 8


@pytest.mark.slow
def test_identical_rules_are_confused_half_the_time(fly):
    twins = {"upwash": None, "twin": {"model": "migrants", "steps": 500}}
    confusion = flocktui.fit(fly(), candidates=twins, points=POINTS).confusion.values
    assert np.trace(confusion) / 2 == pytest.approx(0.5, abs=0.1)
    assert confusion.max() < 0.7


def test_if_no_candidate_is_adequate_none_is_ranked(tmp_path):
    write_flight(tmp_path / "flock.csv", np.zeros(BIRDS), 3.9 * np.arange(BIRDS))
    answer = flocktui.fit(flocktui.read_tracks(tmp_path / "flock.csv", wingspan=1.4), points=POINTS)
    assert not answer.can_explain.any()
    assert answer.probability.isnull().all()
    assert answer.headline.startswith("None of these candidates can explain these birds")
    assert "probabilit" not in answer.answer
    assert "intervals" not in answer.answer


def test_a_flock_size_that_was_set_is_named(fly):
    answer = flocktui.fit(fly(), model="scatter", birds=5, points=200)
    assert "But “scatter” flies 5 birds, as was set." in answer.headline


@pytest.mark.slow
def test_a_count_is_matched_fairly(fly):
    flights = [[fly(gust=1)] for _ in range(20)]
    fits = fitted_together(flights, match=["leaders"], model="migrants", points=POINTS)
    assert sum(fit["migrants"].posterior.adequacy < 0.05 for fit in fits) <= 3


@pytest.mark.slow
def test_heights_count_only_if_every_candidate_has_them(fly):
    flock = fly(tracker=Tracker(height_error=0.3))
    high = {"model": "migrants", "arena_height": 100}
    settings = {"points": 200, "steps": 50, "ranges": {"gust": (0, 1)}}
    assert "height_spread" in flocktui.fit(flock, **high, **settings).indicator
    mixed = flocktui.fit(flock, candidates={"high": high, "migrants": {}}, **settings)
    assert "height_spread" not in mixed.indicator
    assert "measured from above" in mixed.method
    assert "Many runs had not settled by their last step" in mixed.headline


@pytest.mark.slow
def test_several_flights_sharpen_the_fit_in_any_order(fly):
    flights = [fly(birds) for birds in (8, 6, 8, 7)]
    candidates = {"upwash": None, "view": None}
    single = flocktui.fit(flights[0], candidates=candidates, points=POINTS)
    several = flocktui.fit(flights, candidates=candidates, points=POINTS)
    assert "6 to 8 birds seen" in several.headline
    wide, narrow = (
        answer.estimate.sel(candidate="upwash", parameter="region_depth").values
        for answer in (single, several)
    )
    assert narrow[0] < TRUTH["region_depth"] < narrow[2] < narrow[0] + 0.8 * np.ptp(wide)
    reordered = flocktui.fit(
        flights[::-1], candidates={"view": None, "upwash": None}, points=POINTS
    )
    for name in ("estimate", "probability", "adequacy", "confusion"):
        xr.testing.assert_identical(reordered[name].reindex_like(several[name]), several[name])


@pytest.mark.slow
@pytest.mark.parametrize(("first", "change"), [(-5, 0), (-16, 20), (4, -20)])
def test_groups_differ_as_they_were_planted(fly, first, change):
    groups = {
        name: [fly(optimal_spacing=spacing) for _ in range(2)]
        for name, spacing in (("adults", first), ("young", first + change))
    }
    answer = flocktui.fit(groups, candidates={"upwash": None}, points=POINTS)
    assert answer.difference.dims == ("candidate", "parameter", "quantile")
    assert answer.estimate.dims == ("group", *answer.difference.dims)
    low, _, high = answer.difference.sel(parameter="optimal_spacing").values[0]
    assert low < change < high
    if change:
        assert low * high > 0
        assert f"(optimal_spacing) by {'+' if change > 0 else '−'}" in answer.headline
    else:
        assert "no parameter differs clearly between the groups adults and young" in answer.headline


@pytest.mark.slow
def test_a_study_of_three_groups_has_its_report(tmp_path):
    rng = np.random.default_rng(3)
    for name, birds in zip("abcd", (6, 7, 6, 6), strict=True):
        write_tracks(tmp_path / f"{name}.csv", "upwash", TRUTH, birds, Tracker(), rng)
    tracks = ", ".join(f"{name}: {{files: {name}.csv, wingspan: 1.4}}" for name in "abcd")
    fit = "fit: {old: [a, b], young: [c], hurt: d}, points: 256"
    folder, answers = answered(tmp_path, f"tracks: {{{tracks}}}\nanalyses: {{mine: {{{fit}}}}}")
    assert answers["mine"].difference.later.values.tolist() == ["young", "hurt"]
    assert (folder / "tables/differences-mine.csv").is_file()
    assert set(flocktui.table(folder, analysis="mine", part="view for b").birds) == {7, 8, 9}


def test_bad_flights_are_refused_before_any_flying(fly, no_flying, tmp_path):
    first, second = fly(), fly()
    in_a_wind = flocktui.read_tracks(tmp_path / "flock.csv", wingspan=1.4, wind=(2, 0))
    no_flying()
    for observed, message in (
        (first.isel(bird=[0, 1, 2]), "a fit needs at least 4"),
        ([first, second, first], "flights 1 and 3 share fixes"),
        ({"old": [first, second], "young": [in_a_wind]}, "old 2 and young 1 share fixes"),
        ({"old": [first], "young": []}, "the group young is empty"),
        ([first, "geese.csv"], "must be what read_tracks gives"),
    ):
        with pytest.raises(ValueError, match=message):
            flocktui.fit(observed)
    with pytest.raises(ValueError, match="the flight flock is listed twice"):
        study_from(tmp_path, STUDY.replace("fit: flock", "fit: [flock, flock]"))


@pytest.mark.slow
def test_a_model_that_declares_a_range_is_a_further_candidate(fly):
    @flocktui.model("line")
    class Line(flocktui.Model):
        steps: int = 1
        gap: float = flocktui.parameter(60, "Gap", unit="px", range=(30, 150))

        def fly(self, streams, keep_frames):
            x = self.gap * np.arange(self.birds)[:, None] + np.zeros(self.steps + 1)
            return flocktui.Flight(x, -x)

    run = flocktui.simulate(model="line", birds=BIRDS, gap=70, steps=20, run=0)
    answer = flocktui.fit(flocktui.observe(run, error=3), points=POINTS)
    assert answer.probability.idxmax() == "line"
    gap = answer.estimate.sel(candidate="line", parameter="gap", quantile=0.5)
    assert gap == pytest.approx(70, abs=3)


def test_candidates_take_the_settings_that_they_have(tmp_path):
    write_tracks(tmp_path / "flock.csv", "upwash", TRUTH, 60, Tracker(), np.random.default_rng(4))
    settings = "gust: 0, candidates: {upwash: {ranges: {region_depth: {from: 1 m, to: 2.8 m}}}, "
    settings += "scatter: , small: }"
    cells = study_from(tmp_path, STUDY.replace("fit: flock", f"fit: flock, {settings}"))
    upwash, scatter, small = (cell.setup for cell in cells.parts_of("explain").values())
    assert [setup.model for setup in (upwash, scatter, small)] == ["migrants", "scatter", "small"]
    assert list(upwash.ranges) == ["birds", "optimal_spacing", "region_depth", "region_width"]
    assert (upwash.ranges["birds"].ends, upwash.ranges["region_depth"].high) == ((60, 62), 100)
    assert (upwash.parameters["arena"], upwash.parameters["steps"]) == (2 * 768, 2000)
