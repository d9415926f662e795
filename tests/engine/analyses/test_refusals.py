"""An analysis that cannot be answered is refused before any job."""

import pytest
import yaml

import flocktui
from flocktui.engine.support.inputs import InputError
from tests.engine.analyses.planted import FORMULAS, write_flight
from tests.studies import plan_for, study_from

DEPTH = "ranges: {region_depth: {from: 30, to: 90}}"
ANGLE = "{opening_angle: {mean: 34, sd: 6}}"


@pytest.mark.parametrize(
    ("analysis", "message"),
    [
        (DEPTH, "it needs exactly one of fit, sensitivity, maximize or minimize"),
        (f"maximize: depth, minimize: depth, {DEPTH}", "exactly one of"),
        (f"maximise: depth, {DEPTH}", "Did you mean maximize"),
        (f"fit: flock, {DEPTH}, error: 0.1", "error is a setting of the tracks"),
        ("fit: flock, model: flake", "ranges is empty"),
        ("fit: flock, gusts: 1", "Did you mean gust"),
        (f"fit: flock, {DEPTH}, candidates: {{small birds: }}", "has no model, and is not named"),
        (f"fit: flock, {DEPTH}, points: 199", "points is 199, but must be at least 200"),
        (f"fit: flock, {DEPTH}, match: polarization", "polarization is always 1"),
        (f"fit: {{drag_saving: {{mean: 0.3, sd: 5}}}}, birds: 9, {DEPTH}", "sd is 5.*a fraction"),
        (f"fit: {{share_v: {{mean: 0.3, sd: 0.6}}}}, birds: 9, {DEPTH}", "sd is 0.6"),
        (
            f"fit: flock, {DEPTH}, candidates: {{large: {{points: 9}}}}",
            "set once for the whole fit",
        ),
        (f"fit: {{drag_saving: {{mean: 36, sd: 6}}}}, birds: 9, {DEPTH}", "as a fraction"),
        ("maximize: depth", "ranges is empty, but must be one or more parameters"),
        ("fit: flock, candidates: {large: {ranges: {}}}", "candidate large: ranges is empty"),
        ("fit: flock, candidates: {}", "candidates is empty"),
        (
            "maximize: depth, ranges: {memory: {from: 0, to: 1}}",
            "memory is 1, but must be .* below 1",
        ),
        ("maximize: depth, ranges: {memory: {from: 0.5, to: 0.5}}", "a range of one value"),
        ("maximize: depth, ranges: {memory: [0, 0.5]}", "memory: it is .*, but must be a range"),
        ("maximize: depth, ranges: {birds: {from: 1.5, to: 9}}", "must be a whole number"),
        ("maximize: depth, ranges: {brids: {from: 1, to: 9}}", "Did you mean birds?"),
        (
            "maximize: depth, ranges: {gust: {from: 0, to: 1}}",
            "gust is not a parameter of the model large",
        ),
        (
            "sensitivity: depth, ranges: "
            "{region_depth: {from: 25, to: 90}, speed_change: {from: 1, to: 30}}",
            "with region_depth=25, speed_change=30: speed_change is 30, but must be below",
        ),
        (f"maximize: depth, region_depth: 50, {DEPTH}", "region_depth is set twice"),
        (f"maximize: depth, birds: [5, 9], {DEPTH}", "birds must have one value here"),
        (f"maximize: [depth, leaders], {DEPTH}", "must be one indicator"),
        (f"maximize: formation, {DEPTH}", "Use share_v"),
        (f"maximize: across, {DEPTH}", "has a value for each bird"),
        (f"maximize: range_gain, {DEPTH}", "result range_gain. Did you mean the model migrants"),
        (f"maximize: dept, {DEPTH}", "Did you mean depth?"),
        (f"maximize: height_spread, {DEPTH}", "height_spread needs heights"),
        ("maximize: word, model: ishigami, ranges: {a: {from: 0, to: 1}}", "word gives words"),
        (
            "minimize: stabilization_time, model: hill, ranges: {a: {from: 0, to: 1}}",
            "cannot tell whether",
        ),
        ("sensitivity: depth, model: hill, ranges: {a: {from: 0, to: 1}}", "depth needs regions"),
        (f"sensitivity: depth, points: 1000, {DEPTH}", "a power of 2, such as 512 or 1024"),
        (f"sensitivity: depth, runs: 5, {DEPTH}", "raise points"),
        (f"sensitivity: depth, points: 1e7, {DEPTH}", "at most 1,000,000"),
        (f"sensitivity: depth, window: 50, {DEPTH}", "window is 50, but must be at most 6"),
        (f"fit: geese, {DEPTH}", r"the study's tracks \(flock\), a list .* or published numbers"),
        (f"fit: {ANGLE}, {DEPTH}", "Give birds"),
        (f"fit: {ANGLE}, birds: 9, match: depth, {DEPTH}", "match is for tracks"),
        (f"fit: {{opening_angle: 34}}, birds: 9, {DEPTH}", "such as {mean: 34, sd: 6}"),
        (f"fit: {{depth: {{mean: 1, sd: -1}}}}, birds: 9, {DEPTH}", "sd is -1"),
        (
            f"fit: {{stabilization_time: {{mean: 9, sd: 1}}}}, birds: 9, {DEPTH}",
            "a step has no duration",
        ),
        (f"fit: flock, match: [mean_power], {DEPTH}", "real birds have no 'mean_power'"),
        (
            f"fit: flock, match: [height_spread], {DEPTH}",
            "the flight flock: height_spread needs heights",
        ),
        (f"fit: flock, match: [opening_angle], {DEPTH}", "no frame that the fit looks at has"),
        (f"fit: flock, window: 5, {DEPTH}", "takes no window"),
    ],
)
def test_refusals(tmp_path, analysis, message):
    (tmp_path / "formulas.py").write_text(FORMULAS)
    write_flight(tmp_path / "flock.csv", [0, 1, 2, 3, 4], [0, -1, 0, -1, 0])
    text = f"steps: 5\nanalyses: {{mine: {{{analysis}}}}}\n"
    text += "plugins: [formulas.py]\n" * ("model: " in analysis)
    text += "tracks: {flock: {files: flock.csv, wingspan: 1.4}}\n" * ("fit: " in analysis)
    with pytest.raises(InputError, match=f"analysis mine: .*{message}") as of_study:
        plan_for(tmp_path / "results", text)
    assert not (tmp_path / "results").exists()

    settings = yaml.safe_load(f"{{{analysis}}}")
    key, target = next(iter(settings.items()))
    if key not in flocktui.__all__ or target == "geese":  # a call cannot make this mistake
        return
    if settings.pop(key) == "flock":
        target = flocktui.read_tracks(tmp_path / "flock.csv", wingspan=1.4)
    with pytest.raises(InputError) as of_call:
        getattr(flocktui, key)(target, steps=5, **{"ranges": None} | settings)
    assert str(of_study.value).endswith(str(of_call.value).replace("flight 1", "flight flock"))


def test_an_analysis_cannot_take_the_name_of_another_dataset(tmp_path):
    with pytest.raises(InputError, match="the report has a section of this name"):
        study_from(tmp_path, f"analyses: {{Thesis: {{maximize: depth, {DEPTH}}}}}")
