import re

import numpy as np
import pytest

import flocktui
from flocktui.engine.analyses.fit.candidates import Fit
from flocktui.engine.analyses.fit.sentences import findings
from flocktui.engine.store.results import Results
from tests.engine.analyses.planted import FORMULAS, answered, write_flight, write_simulated_flight
from tests.studies import plan_for, store_study, stored_runs, study_from

STUDY = """
steps: 400
tracks:
  flock: {files: flock.csv, wingspan: 1.4}
analyses:
  explain:
    fit: flock
    points: 1024
    ranges: {region_depth: {from: 25, to: 200}}
    candidates:
      large: {ranges: {optimal_spacing: {from: -20, to: 10}}}
      small: {ranges: {clearance: {from: 0, to: 35}}}
"""
PLANTED = {"birds": 10, "steps": 400, "region_depth": 120, "optimal_spacing": -12}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The tests share one table of runs, as the tracks do not decide those."""
    return tmp_path_factory.mktemp("fit")


def fitted(home, text=STUDY):
    results = Results(*store_study(home / "results", text))
    manifest = results.manifest
    parts = {part: results.runs(cell) for part, cell in manifest.parts_of("explain").items()}
    flight = results.runs(manifest.observed[0]) if manifest.observed else None
    return Fit(manifest.analyses["explain"], parts, flight)


def test_planted_parameters_and_the_planted_model_are_found(home):
    write_simulated_flight(home / "flock.csv", **PLANTED)
    folder, found = answered(home, STUDY)
    fit = found["explain"]
    large = fit.sel(candidate="large")
    for name, width in (("region_depth", 175), ("optimal_spacing", 30)):
        low, _, high = large.estimate.sel(parameter=name).values
        assert low < PLANTED[name] < high < low + 0.7 * width
    assert large.can_explain
    assert large.probability > 0.75
    assert np.nanmin(fit.coverage) >= 0.85
    assert fit.confusion.sum("chosen").values == pytest.approx([1, 1])
    assert "“large” can explain these birds" in fit.answer
    page = (folder / "report.html").read_text()
    assert "<h1>Which model explains flock?</h1>" in page
    assert page.count("<code>nearest-explain</code>") == 1


def test_the_runs_are_measured_as_the_flight_is(home):
    write_simulated_flight(home / "flock.csv", **PLANTED)
    fit = fitted(home)
    flight = flocktui.load(home / "results/mine", tracks="flock")
    runs = flocktui.table(home / "results/mine", analysis="explain", part="small")
    assert set(runs.birds) == {10}
    for _, row in runs.iloc[fit.candidates[1].posterior.accepted[:3]].iterrows():
        own = row[["model", "birds", "steps", "region_depth", "clearance", "seed", "run"]]
        again = flocktui.measure(flocktui.simulate(**own).isel(time=-1), like=flight)
        assert (again.leaders, again.depth_sd) == (row.leaders, row.depth_sd)


def test_the_other_model_is_found_if_that_is_planted(home):
    write_simulated_flight(home / "flock.csv", model="small", birds=10, steps=400, clearance=5)
    assert [one.name for one in fitted(home).explaining][:1] == ["small"]


@pytest.mark.parametrize("seed", range(3))
def test_a_flock_that_no_candidate_made_is_rejected(home, seed):
    x, y = np.random.default_rng(seed).uniform(0, [[3], [12]], (2, 10))
    write_flight(home / "flock.csv", x, y)
    fit = fitted(home)
    assert not fit.explaining
    assert fit.candidates[0].objections == ["distance", "formation"]
    said = " ".join(findings(fit))
    assert said.startswith("None of these candidates can explain these birds.")
    assert "estimate" not in said


def test_a_candidate_with_the_right_spacing_and_the_wrong_shape_is_rejected(home):
    write_simulated_flight(home / "flock.csv", **PLANTED)
    fit = fitted(home, f"{STUDY}    match: [tip_spacing, depth]\n")
    assert fit.candidates[1].objections == ["formation"]
    assert "“small” have that formation. So its verdict hangs on the reach" in " ".join(
        findings(fit)
    )


def test_other_tracks_or_another_match_simulate_nothing(home):
    write_simulated_flight(home / "flock.csv", **PLANTED)
    in_metres = fitted(home, f"{STUDY}    match: [compactness, depth]\n")
    before = {path for path in stored_runs(home / "results") if "observed" not in str(path)}
    write_simulated_flight(home / "flock.csv", wingspan=0.7, **PLANTED)
    halved = STUDY.replace("wingspan: 1.4", "wingspan: 0.7") + "    match: [compactness, depth]\n"
    assert not [line for line in plan_for(home / "results", halved).forecast if "runs in" in line][
        1:
    ]
    assert fitted(home, halved).observed["compactness"] == pytest.approx(
        in_metres.observed["compactness"]
    )
    fitted(home, halved.replace("0.7}", "0.7, region_depth: 2}"))
    assert {path for path in stored_runs(home / "results") if "observed" not in str(path)} == before


def test_published_numbers_are_fitted_with_their_spread(tmp_path):
    def fit(mean, sd):
        text = f"""
        steps: 400
        analyses:
          explain:
            fit: {{opening_angle: {{mean: {mean}, sd: {sd}}}}}
            birds: 8
            points: 1024
            ranges: {{region_depth: {{from: 30, to: 200}}, memory: {{from: 0, to: 0.1}}}}
        """
        return fitted(tmp_path, text)

    def mean_angle(depth):
        runs = flocktui.simulate(birds=8, steps=400, region_depth=depth, runs=50)
        return runs.opening_angle.mean().item()

    angle = mean_angle(60)
    sharp, vague = (fit(angle, sd).candidates[0].estimate("region_depth") for sd in (1, 30))
    assert sharp[0] < 60 < sharp[2]
    assert np.ptp(sharp) < np.ptp(vague)
    said = " ".join(findings(fit(angle, 1)))
    assert "so the fit assumes 8 birds" in said
    assert "memory for “large” is barely narrower than its range" in said
    assert re.search(r"memory = \S+ \(\S+ to \S+, which is most of its range\)", said)
    assert "region_depth for “large” is barely" not in said
    assert "presses on the end of its range at 200" in " ".join(
        findings(fit(mean_angle(200) - 12, 8))
    )
    assert fit(5, 1).candidates[0].objections == ["distance"]


def formula_fit(home, published, model, ranges):
    (home / "formulas.py").write_text(FORMULAS)
    analysis = f"fit: {{{published}}}, model: {model}, birds: 1, points: 1024, ranges: {{{ranges}}}"
    return fitted(home, f"plugins: [formulas.py]\nsteps: 1\nanalyses: {{explain: {{{analysis}}}}}")


def test_a_fit_with_too_few_complete_runs_says_so(tmp_path):
    fit = formula_fit(tmp_path, "scarce: {mean: 1, sd: 1}", "hill", "a: {from: 0, to: 2}")
    assert re.search(r"Only \d+ of its 1,024 runs have every matched value", findings(fit)[0])


def test_a_number_that_never_varies_tests_nothing(tmp_path):
    fit = formula_fit(tmp_path, "constant: {mean: 3, sd: 1}", "ishigami", "a: {from: 0, to: 2}")
    assert not fit.explaining
    assert "is not tested, as every run has the same constant" in findings(fit)[0]


def test_a_narrow_interval_gets_its_digits(tmp_path):
    fit = formula_fit(tmp_path, "exact: {mean: 0.3, sd: 0.01}", "hill", "a: {from: 0, to: 1}")
    assert re.search(r"a = 0\.(30|29)\d \(0\.2\d\d to 0\.3\d\d\)", findings(fit)[0])


@pytest.mark.parametrize(
    ("least", "remark"),
    [(0, "at 0, beyond which the model takes no value"), (0.01, "the best value may lie beyond")],
)
def test_no_value_is_sought_beyond_a_limit_of_the_model(tmp_path, least, remark):
    ranges = f"share: {{from: {least}, to: 1}}"
    fit = formula_fit(tmp_path, "exact: {mean: 0.08, sd: 0.03}", "hill", ranges)
    assert remark in " ".join(findings(fit))


def test_a_candidate_that_is_named_after_a_model_is_that_model(home):
    text = STUDY.replace("fit: flock", "fit: flock\n    model: large")
    cells = study_from(home, text).parts_of("explain")
    assert [cell.setup.model for cell in cells.values()] == ["large", "small"]
