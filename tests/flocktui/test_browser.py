import re
import shutil

import netCDF4
import pytest
import xarray as xr

import flocktui
from tests.flocktui.terminal import asynchronous, browsing
from tests.studies import DEMO, run_file, store_study

CELL = {"birds": 15, "search_angle": 170}


def listed_runs(terminal):
    return [
        int(run)
        for run in re.findall(r"^[> ] +(\d+) [a-z_]+ +(?:yes|no) ", terminal.text, re.MULTILINE)
    ]


@asynchronous
async def test_cells_have_their_parameters_and_means(stored):
    runs = flocktui.load(stored / "demo", **CELL)
    means = f"{runs.compactness.mean():.0f} +{runs.drag_saving.mean():.0%} +"
    means += f"{runs.line_share.mean():.2f} +{runs.stable.mean():.0%}"
    async with browsing(stored) as terminal:
        await terminal.shows(rf"^>large birds=15 search_angle=170 +12 +{means}")
        await terminal.shows("Sweeps: angle\n|Sweeps: angle +\n.*Seed 2007: model=large birds=15")
        assert re.search(r"flake birds=8 steps=100 +2 +\d+ +-?\d+% +\d\.\d\d +- ", terminal.text)
        await terminal.shows(r"Open .* \? Help q Quit")
        await terminal.press("q")
        assert terminal.app.return_code == 0


@asynchronous
async def test_runs_sort_by_any_indicator(stored):
    runs = flocktui.load(stored / "demo", **CELL)
    async with browsing(stored, (80, 40)) as terminal:
        await terminal.shows("^>large")
        await terminal.press("enter")
        await terminal.shows("12 of 12 runs")
        assert listed_runs(terminal) == list(range(12))
        await terminal.click("distance")
        assert listed_runs(terminal) == runs.segment_distance.values.argsort().tolist()
        await terminal.press("right", "l", "r")  # on to a column that was out of view
        assert "▼drag" in terminal.text
        assert int(terminal.lines[2][1:5]) == runs.drag_saving.values.argmax()


@asynchronous
async def test_runs_filter_and_preview(stored):
    runs = flocktui.load(stored / "demo", **CELL)
    fits = runs.run[~runs.stable & (runs.leaders > 2)].values.tolist()
    async with browsing(stored) as terminal:
        await terminal.shows("^>large")
        await terminal.press("enter", "slash")
        await terminal.type("unstable leaders > 2")
        await terminal.shows(f"{len(fits)} of 12 runs(.|\n)*Run {fits[0]} ends")
        assert listed_runs(terminal) == fits
        assert terminal.text.split(" ends")[1].count("A") == runs.leaders[fits[0]]
        await terminal.press("slash")
        await terminal.type(" vee")
        await terminal.shows("'vee' is not stable, unstable or a formation")
        await terminal.press("escape")
        await terminal.shows("12 of 12 runs")
        await terminal.press("escape")
        await terminal.shows("^>large")


@asynchronous
async def test_next_run_follows_the_table_and_the_table_follows_back(stored):
    async with browsing(stored) as terminal:
        await terminal.shows("^>large")
        await terminal.press("enter")
        await terminal.shows("12 of 12 runs")
        await terminal.press("r", "enter")
        await terminal.shows("run 11  (not )?stable")
        await terminal.press("p")
        await terminal.shows("This is the first run")
        await terminal.press("n", "n", "n", "p")
        await terminal.shows("run 9  (not )?stable")
        await terminal.press("escape")
        await terminal.shows("^> +9 ")


@asynchronous
async def test_charts(stored):
    async with browsing(stored, ascii_only=True) as terminal:
        await terminal.shows("^>large")
        await terminal.press("c")
        await terminal.shows(
            "Mean time +This cell's 12 runs(.|\n)*###(.|\n)*170 +180(.|\n)*search_angle"
        )
        await terminal.press("j")
        top = flocktui.load(stored / "demo", **CELL).leaders.mean().item()
        await terminal.shows(rf"Mean leaders(.|\n)*{top:.3g}\+o")
        assert terminal.text.isascii()
        await terminal.press("escape", "G", "c")
        await terminal.shows("in no sweep that varies")


@asynchronous
async def test_bad_files_are_listed_and_the_rest_opens(results):
    cut = run_file(results, "large-birds_35")
    shutil.copy(cut, results / "newer.nc")
    cut.write_bytes(cut.read_bytes()[:9000])
    with netCDF4.Dataset(results / "newer.nc", "a") as file:
        file.format_version = 99
    xr.Dataset({"rain": ("day", [1.0])}).to_netcdf(results / "demo/runs/weather.nc")
    async with browsing(results) as terminal:
        await terminal.shows(r"Unreadable \(3\)")
        await terminal.press("tab")
        await terminal.shows(r"0000-0001\.nc +truncated")
        assert re.search(r"weather\.nc +NetCDF, but not a flocktui run file", terminal.text)
        assert re.search(r"newer\.nc +stored in format 99", terminal.text)
        await terminal.press("enter", "c")
        await terminal.click("demo")
        await terminal.press("j", "j", "enter")
        await terminal.shows("None of this cell's run files can be read")
        await terminal.press("enter", "escape", "g")
        await terminal.play()
        await terminal.shows("run 0  not stable")


@asynchronous
async def test_the_workflow_may_add_delete_and_replace_files(results):
    async with browsing(results) as terminal:
        await terminal.play()
        picture, file = terminal.sky(), run_file(results, "large-birds_15-search_angle_170")
        file.unlink()
        await terminal.press("home", "f")
        assert terminal.sky() == picture
        await terminal.press("n")
        await terminal.shows("This run's file is gone")
        await terminal.press("m", "b", "space", "plus", "H")
        # Another run under the old name is shown as what it is.
        shutil.copy(run_file(results, "large-birds_15"), file)
        await terminal.press("n")
        await terminal.shows("large birds=15  seed 2007  run 2  stable")
        store_study(results, DEMO.replace("170", "120"), "demo")
        await terminal.press("escape", "escape")
        await terminal.shows("search_angle=120")
        assert "search_angle=170" not in terminal.text
        shutil.rmtree(results)
        await terminal.shows("does not exist")


@asynchronous
async def test_it_writes_nothing(results):
    def listing():
        return {path: path.stat().st_mtime_ns for path in results.rglob("*")}

    before = listing()
    async with browsing(results) as terminal:
        await terminal.play(run=7)
        await terminal.shows("simulated again")
    assert listing() == before


@pytest.mark.parametrize(("ascii_only", "accent"), [(False, "é"), (True, "e")])
@asynchronous
async def test_names_stay_text(results, ascii_only, accent):
    (results / "demo").rename(results / "[b]é\x1b[2J[@click=app.quit]")
    async with browsing(results, ascii_only=ascii_only) as terminal:
        await terminal.shows(re.escape(rf"[b]{accent}\x1b[2J[@click=app.quit]"))
        assert "\x1b" not in terminal.text


@asynchronous
async def test_one_file(stored):
    async with browsing(run_file(stored, "large-birds_35")) as terminal:
        await terminal.play(run=1)
        await terminal.shows("large birds=35  seed 2007  run 1")


@asynchronous
async def test_the_highlight_stays_on_its_cell_when_others_are_added(results):
    async with browsing(results) as terminal:
        await terminal.shows("^>large")
        await terminal.press("j", "j")
        store_study(results, DEMO.replace("[170,", "[120, 170,"), "demo")
        await terminal.shows("search_angle=120(.|\n)*^>large birds=35")


@asynchronous
async def test_keys_that_arrive_together(stored):
    async with browsing(stored) as terminal:
        await terminal.shows("^>large")
        terminal.burst("\r\r\r")
        await terminal.shows("12 of 12 runs")
        terminal.burst("/unstable\r")
        await terminal.shows(r"unstable(.|\n)*> +0 split")
        await terminal.shows(r" \d of 12 runs")
        await terminal.press("enter")
        await terminal.shows("^ step")
        terminal.burst("g100\r\r\r")
        await terminal.shows("step +100/2000 paused")
        await terminal.press("escape", "escape", "escape")
        await terminal.shows("^>large")
