import os

import pytest
import xarray as xr

import flocktui
from flocktui.engine.support.inputs import InputError
from tests.engine.plugins.examples import blocks
from tests.engine.tracks.flights import WINGSPAN, flight
from tests.flocktui.test_commands import command
from tests.studies import plan_for, run_file, store_study, stored_runs
from tests.workflow.harness import python

TRACKS = "tracks:\n  geese: {files: geese.csv, wingspan: 1.4}\n"
BESIDE = TRACKS + "runs: 5\nsweeps: {model: {birds: 9}}\n"
PLUGIN = """
import numpy as np, flocktui

@flocktui.indicator(unit="length")
def breadth(frame):
    return np.ptp(frame.x)

@flocktui.indicator(of="flight")
def ground_speed(flight):
    return np.nanmean(np.hypot(np.diff(flight.x), np.diff(flight.y))) / flight.interval
"""


@pytest.fixture
def geese(tmp_path):
    table = flight().replace({"b1": "=<b>$1$"})
    table[(table.bird == "b0") | (table.time < 7)].to_csv(tmp_path / "geese.csv", index=False)
    return tmp_path / "geese.csv"


def test_a_flight_is_stored_measured_and_loaded_like_any_run(geese, tmp_path):
    (tmp_path / "own.py").write_text(PLUGIN)
    folder, _ = store_study(tmp_path / "results", BESIDE + "plugins: [own.py]")
    read = flocktui.read_tracks(geese, wingspan=WINGSPAN)
    loaded = flocktui.load(folder, tracks="geese")
    xr.testing.assert_equal(loaded[list(read)].drop_vars("run"), read)
    with xr.open_dataset(run_file(tmp_path / "results", "observed-geese")) as plain:
        in_file = plain.x.sel(run=0, drop=True).drop_vars("space")
        xr.testing.assert_equal(in_file, read.x.drop_vars(["space", "join_guard"]))
        assert (plain.x.units, plain.time.units) == ("m", "s")

    measured = flocktui.measure(read)
    in_company = measured.sel(time=slice(0, 6.9))
    assert loaded.breadth.item() == pytest.approx(in_company.breadth.mean().item())
    assert loaded.formation == in_company.formation[0]
    assert [loaded.ground_speed, measured.ground_speed] == pytest.approx([18, 18], abs=0.05)
    assert (loaded.breadth.units, flocktui.load(folder, birds=9).breadth.units) == ("m", "px")
    with xr.open_dataset(folder / "indicators.nc") as every:
        assert every.breadth.units == "px or m"
    assert len(flocktui.table(folder)) == 6
    assert "Differing: 0." in command("verify", folder)
    assert "\n0,'=<b>$1$,0.2," in command("export", folder, "--tracks", "geese", "--run", 0)


def test_it_is_cached_by_the_contents_of_its_files(geese, tmp_path):
    results = tmp_path / "results"
    folder, _ = store_study(results, TRACKS)
    before = stored_runs(results)
    os.utime(geese, (1, 1))
    assert plan_for(results, TRACKS).jobs.is_current
    flight(birds=5).to_csv(geese, index=False)
    os.utime(geese, (1, 1))
    assert any("5 birds, every 0.2 s" in line for line in plan_for(results, TRACKS).forecast)
    assert stored_runs(results) == before
    store_study(results, TRACKS)
    assert flocktui.load(folder).sizes["bird"] == 5
    store_study(results, TRACKS.replace("1.4", "0.1, scale: 1"))
    assert flocktui.load(folder).formation == "cluster"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("{files: geese.csv}", "tracks geese: wingspan is empty"),
        ("{files: none/*.csv, wingspan: 1}", "no such file"),
        ("{files: geese.csv, wingspan: 1, colums: {}}", "Did you mean columns"),
        ("{files: geese.csv, wingspan: 1, columns: {x: east}}", "geese.csv: it has no column east"),
    ],
)
def test_faults_show_before_any_work(geese, tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        plan_for(tmp_path / "results", f"tracks:\n  geese: {settings}")
    assert not (tmp_path / "results").exists()


@pytest.mark.slow
def test_the_manuals_way_from_a_file_to_a_figure(geese, tmp_path):
    folder, _ = store_study(tmp_path / "results", blocks("tracks.md", "yaml")[0], "field")
    assert flocktui.load(folder, tracks="geese").sizes["bird"] == 9
    python(tmp_path, "-c", "\n".join(blocks("tracks.md", "python")))
    onward, _ = store_study(tmp_path / "results", blocks("tracks.md", "yaml")[1], "on", runs=2)
    assert flocktui.load(onward, start="geese at 2 s", region_depth=100).sizes["bird"] == 9
    python(tmp_path, "-c", blocks("flight.md", "python")[0])
    assert (tmp_path / "angle.png").stat().st_size > 1000


def test_commands_take_the_files_themselves(geese, tmp_path):
    shown = command("show", geese, "--wingspan", 1.4, "--time", 2)
    assert "geese: 9 observed birds\n2.0 of 8.0 s" in shown
    command("animate", geese, "--wingspan", 1.4, "--output", tmp_path / "geese.gif")
    assert (tmp_path / "geese.gif").read_bytes().startswith(b"GIF")
    assert "give --wingspan" in command("browse", geese, status=1)
