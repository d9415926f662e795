import re
import shutil

import netCDF4
import pytest
import xarray as xr

import flocktui
from tests.conftest import DATA
from tests.flocktui.terminal import asynchronous, browsing
from tests.studies import DEMO, carry_out, plan_for, run_file, store_study

CELL = {"birds": 15, "search_angle": 170}


def listed_runs(terminal):
    return [
        int(run)
        for run in re.findall(r"^[> ] +(\d+) [a-z_]+ +(?:yes|no) ", terminal.text, re.MULTILINE)
    ]


@asynchronous
async def test_cells_have_their_parameters_and_means(stored):
    runs = flocktui.load(stored / "demo", **CELL)
    means = f"{(runs.formation == 'v').mean():.0%} +{runs.compactness.mean():.0f} +"
    means += f"{runs.drag_saving.mean():.0%} +{runs.line_share.mean():.2f}"
    async with browsing(stored, (160, 50)) as terminal:
        await terminal.shows(rf"^>large +15 +2000 +170 +12 +{means}")
        await terminal.shows("Sweeps: angle +\n.*Seed 2007: model=large  birds=15")
        assert re.search(r"flake +8 +100 +- +2 +- +\d+ +-?\d+% +\d\.\d\d ", terminal.text)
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
        assert int(terminal.lines[3][1:5]) == runs.drag_saving.values.argmax()
        await terminal.shows("^ Induced drag saved: the birds' mean share")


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
@pytest.mark.slow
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


@pytest.mark.slow
@asynchronous
async def test_the_first_screen_shows_birds_and_six_parameters(tmp_path):
    lists = "birds: [4, 5], search_angle: [170, 180], region_depth: [40, 50], body_length: [0, 9], "
    lists += "lateral_step: [2, 3], gap_choice: [nearest, nearest_visible]"
    store_study(tmp_path / "results", f"runs: 2\ntrajectories: 0\nsweeps: {{a: {{{lists}}}}}")
    async with browsing(tmp_path / "results") as terminal:
        await terminal.shows(r"birds +angle +depth +step +length +choice +runs +v")
        await terminal.shows(
            r"^>large +4 +170 +40 +2 +0 +nearest +2(.|\n)*Ends as: (.|\n)*run \d(.|\n)*A"
        )
        await terminal.press("slash")
        await terminal.type("birds > 4 search_angle = 180 body_length=9 nearest")
        rows = re.findall(r"^[> ]large +(\d) +(\d+) ", terminal.text, re.MULTILINE)
        assert rows == [("5", "180")] * 4


@pytest.mark.slow
@asynchronous
async def test_runs_are_found_across_cells(stored):
    table = flocktui.table(stored / "demo")
    fits = table[(table.birds == 15) & (table.compactness > 700)]
    async with browsing(stored, (120, 40)) as terminal:
        await terminal.shows("^>large")
        await terminal.press("slash")
        await terminal.type("birds = 15 compact > 700")
        await terminal.shows(f"Runs of demo, 2 cells  {len(fits)} of 24 runs")
        listed = re.findall(r"^[> ] +(\d+) +(1[78]0) ", terminal.text, re.MULTILINE)
        assert listed == [(str(row.run), f"{row.search_angle:g}") for row in fits.itertuples()]
        await terminal.press("G", "enter")
        await terminal.shows(f"large birds=15  seed 2007  run {fits.run.iloc[-1]}  stable")


@asynchronous
async def test_the_most_unusual_runs(tmp_path):
    folder, _ = store_study(
        tmp_path / "results", "runs: 400\ntrajectories: 0\nsweeps: {a: {birds: 20}}"
    )
    runs = flocktui.load(folder)
    counts = runs.formation.to_series().value_counts()
    rarest = runs.run[runs.formation == counts.index[-1]].values.tolist()
    async with browsing(folder, (120, 40)) as terminal:
        await terminal.shows("^>large")
        await terminal.press("u")
        await terminal.shows(r"most unusual runs of mine(.|\n)*^> +\d+ \w+ [\d.]+( \w+)?, mostly")
        await terminal.press("slash")
        await terminal.type(counts.index[-1])
        listed = re.findall(r"^[> ] +(\d+) ", terminal.text, re.MULTILINE)
        assert sorted(map(int, listed)) == rarest


@asynchronous
async def test_a_running_study_shows_its_progress_and_its_finished_cells(results):
    plan = plan_for(results, DEMO.replace("35", "[35, 6]"), "demo")
    carry_out(plan, batches=0)
    async with browsing(results) as terminal:
        await terminal.shows(r"\[demo \(unfinished\)\](.|\n)*not finished: \[#+\.+\] 28 of 30 runs")
        assert "Unreadable" not in terminal.text
        await terminal.shows(r"large +6 +2000 +180 +0 ")
        store_study(results, DEMO.replace("35", "[35, 6]"), "demo")
        await terminal.shows(r"\[demo\] +\n(.|\n)*large +6 +2000 +180 +2 ")


@pytest.mark.parametrize("left_out", [["runs"], ["runs", "measures"], "format 1"], ids=str)
@asynchronous
async def test_a_study_that_was_copied_without_its_runs(stored, tmp_path, left_out):
    source, names = (
        (DATA / "format-1-study", ["runs"])
        if left_out == "format 1"
        else (stored / "demo", left_out)
    )
    copy = shutil.copytree(source, tmp_path / "copy", ignore=shutil.ignore_patterns(*names))
    mean = xr.load_dataset(copy / "indicators.nc").compactness[0].mean()
    async with browsing(tmp_path, (120, 30)) as terminal:
        await terminal.shows(f"^>large .* {mean:.0f} (.|\n)*The runs are missing")
        assert "Unreadable" not in terminal.text


@pytest.mark.parametrize("ascii_only", [True, False])
@asynchronous
async def test_charts(stored, ascii_only):
    async with browsing(stored, ascii_only=ascii_only) as terminal:
        await terminal.shows("^>large")
        await terminal.press("c")
        await terminal.shows("Mean v +This cell's 12 runs(.|\n)*170 +180(.|\n)*search_angle")
        await terminal.press("j")
        await terminal.shows(r"Mean stable(.|\n)*^100%[+┤](.|\n)*^ 50%[+┤](.|\n)*^  0%[+┤]")
        left = "".join(line[5:44] for line in terminal.lines[3:18])
        assert ("|" in left, bool(re.search("[⠁-⣿]", left)), terminal.text.isascii()) == (
            True,
            not ascii_only,
            ascii_only,
        )
        await terminal.press("escape", "G", "c")
        await terminal.shows("in no sweep that varies")


@asynchronous
async def test_two_parameters_make_a_heat_map(tmp_path):
    text = "runs: 5\nsweeps: {a: {birds: [4, 6, 8], search_angle: [90, 120, 150, 180]}}"
    means = xr.load_dataset(store_study(tmp_path / "results", text)[0] / "sweeps/a.nc").stable.mean(
        "run"
    )
    async with browsing(tmp_path / "results") as terminal:
        await terminal.shows("^>large")
        await terminal.press("c", "j")
        rows = [
            "^ " + str(n) + "".join(f" ?[·░▒▓█]+{share:.0%}" for share in means.sel(birds=n).values)
            for n in (8, 6, 4)
        ]
        await terminal.shows(
            "Mean stable(.|\n)*" + "(.|\n)*".join(rows) + "(.|\n)*90 +120 +150 +180"
        )


@pytest.mark.slow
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
        await terminal.shows("2 of 2 runs(.|\n)*Delete it, and run the study again")
        await terminal.press("escape", "g")
        await terminal.play()
        await terminal.shows("run 0  not stable")


@asynchronous
@pytest.mark.slow
async def test_the_workflow_may_add_delete_and_replace_files(results):
    async with browsing(results) as terminal:
        await terminal.play()
        picture, file = terminal.sky(), run_file(results, "large-birds_15-search_angle_170")
        file.unlink()
        await terminal.press("home", "f")
        assert terminal.sky() == picture
        await terminal.press("n")
        await terminal.shows(r"Run\s+the\s+study\s+to\s+make\s+it")
        await terminal.press("m", "b", "space", "plus", "H")
        # Another run under the old name is not taken for this one.
        shutil.copy(run_file(results, "large-birds_15"), file)
        await terminal.press("n")
        await terminal.shows(r"it\s+holds\s+other\s+runs")
        file.unlink()
        await terminal.press("escape", "escape")
        await terminal.shows(old_row := "15 +2000 +170 ")
        store_study(results, DEMO.replace("170", "120"), "demo")
        await terminal.shows("15 +2000 +120 ")
        assert not re.search(old_row, terminal.text)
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
        await terminal.shows("2000 +120 (.|\n)*^>large +35")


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
