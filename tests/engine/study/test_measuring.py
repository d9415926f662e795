"""`window` and `indicators` in a study."""

import html

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import flocktui
from tests.engine.tracks.flights import flight
from tests.flocktui.test_commands import command
from tests.studies import carry_out, plan_for, store_study, stored_runs

GUSTY = {"model": "migrants", "birds": 7, "gust": 0.3, "steps": 300, "arena": 300}
CELL = "model: migrants, birds: 7, gust: 0.3, arena: 300"
HEAD = "steps: 300\nruns: 6\ntrajectories: 2\n"
TRACKS = "tracks: {geese: {files: geese.csv, wingspan: 1.4}}\n"


def summary(folder, name):
    return pd.read_csv(folder / "summary.csv").query("indicator == @name")


def test_a_window_measures_the_stored_runs_again(tmp_path):
    results, study = tmp_path / "results", f"{HEAD}sweeps: {{a: {{{CELL}}}}}\n"
    folder, _ = store_study(results, study)
    before, at_the_end = stored_runs(results), flocktui.load(folder).load()
    plan = plan_for(results, f"window: 100\n{study}")
    assert "To measure again: 6 runs" in " ".join(plan.forecast)
    carry_out(plan)
    assert stored_runs(results) == before
    expected = flocktui.simulate(runs=6, window=100, **GUSTY)
    xr.testing.assert_identical(flocktui.load(folder), expected)
    assert 0 < expected.share_v.mean() < 1
    assert summary(folder, "share_v")["mean"].item() == pytest.approx(expected.share_v.mean())
    assert (
        pd.read_csv(folder / "summary.csv").query("indicator.str.startswith('share_')").ci_low.min()
        == 0
    )
    assert "Not checked: indicators over a window" in command("verify", folder, "--sample", 1)
    assert "Not checked" not in command("verify", folder, "--all")
    assert not plan_for(results, study).jobs.batches
    store_study(results, study)
    xr.testing.assert_identical(flocktui.load(folder), at_the_end)


@pytest.mark.slow
def test_sweeps_with_different_windows_share_their_flights(tmp_path):
    study = f"{HEAD}sweeps: {{long: {{{CELL}, window: 100, runs: 3}}, end: {{{CELL}}}}}"
    folder, _ = store_study(tmp_path / "results", study, report=True)
    assert len(stored_runs(tmp_path / "results")) == 1
    for window, runs in ((100, 3), (1, 6)):
        expected = flocktui.simulate(runs=runs, window=window, **GUSTY)
        xr.testing.assert_identical(flocktui.load(folder, window=window), expected)
    assert flocktui.load(folder).sizes["run"] == 6
    table = flocktui.table(folder)
    assert table.window.tolist() == [100] * 3 + [1] * 6
    assert table.share_v[3:].tolist() == (table.formation[3:] == "v").tolist()
    assert xr.load_dataset(folder / "indicators.nc").share_v.count() == 9
    assert "Differing: 0." in command("verify", folder, "--all")
    assert "last 100 frames" in (folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    "names", ["[]", "[formation]", "[leaders, across]", "[share_v, line_share]"]
)
def test_a_study_stores_only_its_indicators_and_still_has_a_report(tmp_path, names):
    flight(birds=4, seconds=2).to_csv(tmp_path / "geese.csv", index=False)
    sweeps = "sweeps: {a: {birds: [4, 5]}, b: {model: flake, birds: 4}}"
    study = f"indicators: {names}\nruns: 2\nsteps: 30\n{TRACKS}{sweeps}"
    folder, _ = store_study(tmp_path / "results", study, report=True)
    stored = {
        name for name, one in flocktui.load(folder, birds=5).items() if "revision" in one.attrs
    }
    assert stored == set(names.replace("share_v", "formation").strip("[]").replace(",", "").split())
    assert "Differing: 0." in command("verify", folder)


@pytest.mark.parametrize(
    ("study", "words"),
    [
        (
            "window: 302\nsteps: 300\nsweeps: {a: {}}",
            "sweep a: window is 302, but must be at most 301",
        ),
        ("sweeps: {a: {window: 50, steps: [2000, 20]}}", "window is 50, but must be at most 21"),
        ("sweeps: {a: {window: [1, 5]}}", "window is .*, but must be all, or a whole number"),
        (
            "indicators: [leaders, dept]\nsweeps: {a: {}}",
            "'dept' is not an indicator. Did you mean depth",
        ),
        ("sweeps: {a: {indicators: [leaders]}}", "indicators is set once for the whole study"),
        ("window: 9\ntrajectories: 0\nsweeps: {a: {birds: 5000, steps: 9000}}", "use no window"),
    ],
)
def test_faults_show_before_any_work(tmp_path, study, words):
    with pytest.raises(ValueError, match=words):
        plan_for(tmp_path / "results", study)
    assert not (tmp_path / "results").exists()


@pytest.mark.slow
def test_a_real_flights_share_is_of_its_frames_and_models_are_measured_like_it(tmp_path):
    table = flight(run=1, seconds=10)
    scattered = (table.bird > "b2") & (table.time > 7)
    table.loc[scattered, "x"] += (table.time - 7) * table.bird.str[1].astype(int)
    table.to_csv(tmp_path / "geese.csv", index=False)
    small = "model: small, birds: 15"
    sweeps = f"sweeps: {{b: {{{small}, window: 5, runs: 2}}, a: {{{small}}}}}"
    study = f"{TRACKS}runs: 30\nsteps: 400\n{sweeps}"
    folder, _ = store_study(tmp_path / "results", study, report=True)
    geese, runs = flocktui.load(folder, tracks="geese"), flocktui.load(folder, model="small")
    shape = f"share_{geese.formation.item()}"
    share = (flocktui.measure(geese).formation == geese.formation).mean().item()
    assert 0.5 < share < 0.9
    row = summary(folder, shape).query("model == 'observed'")
    assert (geese[shape], row["mean"].item()) == pytest.approx((share, share))
    assert row.ci_low.isna().all()

    assert flocktui.table(folder, window="all").tracks.tolist() == ["geese"]
    beside = xr.load_dataset(folder / "analyses/real-birds.nc").isel(flock=slice(1, None))
    beside = beside.sel(statistic="mean").squeeze()
    alike = flocktui.measure(runs.x_final, runs.y_final, like=geese)
    assert beside.depth == pytest.approx(alike.depth.mean())
    assert beside.depth != pytest.approx(runs.depth.mean())
    assert beside.compactness == pytest.approx(alike.compactness.mean() / 50)
    assert beside.share_v == np.mean(alike.formation == "v")
    page = html.unescape((folder / "report.html").read_text(encoding="utf-8"))
    assert f">{alike.depth.mean().item():.2f} (" in page
