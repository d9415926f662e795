"""A study's `lengths` measure all its cells alike, and change no flight."""

import pandas as pd
import pytest
import xarray as xr

import flocktui
from flocktui.engine.support.inputs import InputError
from tests.engine.analyses.planted import write_flight
from tests.flocktui.test_commands import command
from tests.studies import store_study, stored_runs, study_from

GUSTY = "steps: 300\nruns: 12\nsweeps: {gusty: {model: migrants, birds: 8, gust: 1%s}}\n"
TRACKS = "tracks: {geese: {files: geese.csv, wingspan: 1.4%s}}\n"


@pytest.fixture(autouse=True)
def geese(tmp_path):
    """A V whose birds are three wingspans behind each other."""
    write_flight(tmp_path / "geese.csv", [0, -1, 1, -2, 2], [0, -3, -3, -6, -6])


@pytest.mark.parametrize(
    "more",
    [
        "",
        ", trajectories: 0, window: 1",
        ", sample: {points: 2, ranges: {memory: {from: 0, to: 0.1}}}",
    ],
)
def test_lengths_in_px_measure_the_same_flights_again(tmp_path, more):
    folder, _ = store_study(tmp_path / "results", GUSTY % more)
    before, shallow = stored_runs(tmp_path / "results"), flocktui.load(folder, sweep="gusty")
    store_study(tmp_path / "results", GUSTY % more + "lengths: {region_depth: 200}")
    assert stored_runs(tmp_path / "results") == before
    runs = flocktui.table(folder)
    where = {"point": 0} if "sample" in more else {}
    deep = flocktui.load(folder, model="migrants", **where)
    expected = flocktui.measure(deep.x_final.values, deep.y_final.values, region_depth=200).leaders
    assert runs.leaders[:12].tolist() == expected.values.tolist()
    assert flocktui.measure(deep).leaders[:, -1].values.tolist() == expected.values.tolist()
    assert runs.leaders.mean() < shallow.leaders.mean()
    assert "Differing: 0." in command("verify", folder)


@pytest.mark.slow
def test_the_lengths_of_tracks_give_one_share_of_vs_in_the_tables_and_the_report(tmp_path):
    text = GUSTY % "" + TRACKS % "" + "lengths: geese"
    folder, _ = store_study(tmp_path / "results", text, report=True)
    runs, geese = (flocktui.load(folder, model=model) for model in ("migrants", "observed"))
    expected = flocktui.measure(runs.x_final, runs.y_final, like=geese).formation
    assert runs.formation.values.tolist() == expected.values.tolist()
    assert "by the lengths of geese, in wingspans" in (folder / "report.html").read_text()


@pytest.mark.parametrize(("depth", "leaders"), [(100, 5), (200, 1)])
def test_lengths_in_px_measure_real_birds_in_wingspans(tmp_path, depth, leaders):
    text = GUSTY % "" + TRACKS % "" + f"lengths: {{region_depth: {depth}}}"
    folder, _ = store_study(tmp_path / "results", text)
    assert flocktui.table(folder, tracks="geese").leaders.item() == leaders


def test_other_lengths_repeat_only_the_later_rounds_of_a_search(tmp_path):
    text = "analyses: {best: {maximize: share_v, points: 16, ranges: {memory: {from: 0, to: 0.5}}}}"
    plain, deep = (
        [cell.files[0].path for cell in study_from(tmp_path, text + more).cells]
        for more in ("", "\nlengths: {region_depth: 200}")
    )
    is_shared = [path == other for path, other in zip(plain, deep, strict=True)]
    assert is_shared == [True, *[False] * 13, True]  # the first round, and the defaults


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GUSTY % "" + "lengths: {depth: 200}", "region_depth"),
        (GUSTY % "" + "lengths: {reach: -1}", "reach is -1"),
        (GUSTY % "" + "lengths: {}", "such as {region_depth: 4 wingspans}"),
        (GUSTY % "" + TRACKS % "" + "lengths: gees", r"the study's tracks \(geese\)"),
        (GUSTY % ", lengths: {reach: 9}", "set once for the whole study"),
        (GUSTY % "" + TRACKS % ", reach: 1" + "lengths: {reach: 99}", "geese set another reach"),
        (TRACKS % "" + "lengths: {reach: 99}", "px cannot be converted here"),
        ("sweeps: {a: {model: reynolds}}\nlengths: {reach: 99}", "both reach and region_depth"),
        (GUSTY % "" + "chapters: [thesis]\nlengths: {reach: 99}", "each model's own lengths"),
    ],
)
def test_refusals(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        study_from(tmp_path, text)


@pytest.mark.slow
def test_tables_say_which_rows_are_in_px_and_which_in_metres(tmp_path):
    folder, _ = store_study(tmp_path / "results", GUSTY % "" + TRACKS % "", report=True)
    summary = pd.read_csv(folder / "summary.csv").query("indicator == 'compactness'")
    assert summary[["model", "unit"]].values.tolist() == [["migrants", "px"], ["observed", "m"]]
    assert flocktui.table(folder).groupby("model").length_unit.first().tolist() == ["px", "m"]
    assert xr.load_dataset(folder / "indicators.nc").length_unit.values.tolist() == ["px", "m"]
