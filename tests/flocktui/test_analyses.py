import re

import numpy as np
import pytest
import xarray as xr

import flocktui
from flocktui.data.catalog import Catalog
from flocktui.render.findings import draw_finding
from tests.conftest import DATA
from tests.engine.analyses.planted import write_simulated_flight
from tests.flocktui.terminal import asynchronous, browsing
from tests.studies import carry_out, plan_for, store_study

STUDY = """
steps: 200
indicators: [formation, depth]
tracks: {flock: {files: flock.csv, wingspan: 1.4}}
sweeps:
  some: {runs: 2, sample: {points: 6, ranges: {birds: {from: 3, to: 9}}}}
analyses:
  explain: {fit: flock, match: depth, points: 256, ranges: {region_depth: {from: 30, to: 200}}}
  which: {sensitivity: depth, birds: 5, points: 16, ranges: {region_depth: {from: 30, to: 200}}}
  best: {minimize: depth, birds: 5, points: 8, runs: 4, ranges: {region_depth: {from: 30, to: 90}}}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("analyses")
    write_simulated_flight(home / "flock.csv", birds=7, steps=200, region_depth=100)
    return store_study(home / "results", STUDY, report=True)[0]


@pytest.mark.slow
@asynchronous
async def test_an_accepted_run_plays_beside_the_real_birds(folder):
    first, second = xr.load_dataset(folder / "analyses/explain.nc").accepted.values[0, :2]
    runs = flocktui.table(folder, analysis="explain")
    async with browsing(folder, (150, 40)) as terminal:
        await terminal.shows(r"\[mine: explain\](.|\n)*“large” .* can explain")
        await terminal.shows(r"^>large +\S+ +\S+ +can explain +large +100 ")
        await terminal.press("a")
        await terminal.shows("cannot show that real")
        await terminal.press("escape", "enter")
        await terminal.shows(f"100 of 100 runs(.|\n)*Point {first} ends +The real birds")
        assert (
            "".join(line[75:] for line in terminal.text.split("real birds")[1].splitlines()).count(
                "-o"
            )
            > 3
        )
        await terminal.press("enter")
        await terminal.shows(f"region_depth={runs.region_depth[first]}(.|\n)*it ends as stored")
        await terminal.press("f")
        await terminal.shows("paused")
        for pane in terminal.app.screen.panes:  # px and metres are drawn at one scale, in wingspans
            assert pane._scene.view.scale / pane.replay.space.wingspan < 0.5
        await terminal.press("n")
        await terminal.shows(f"region_depth={runs.region_depth[second]}")
        assert "flock: 7 observed birds" in terminal.text
        await terminal.press("y")
        call = re.search(r"flocktui.simulate\(.*\)", terminal.text)[0]
        stored = flocktui.load(folder, analysis="explain", point=second, run=0)
        assert eval(call).x_final.values.tolist() == stored.x_final.values.tolist()


@pytest.mark.slow
@asynchronous
async def test_each_analysis_draws_what_it_stored(folder):
    fit, which, best = (
        xr.load_dataset(folder / f"analyses/{name}.nc") for name in ("explain", "which", "best")
    )
    async with browsing(folder) as terminal:
        await terminal.shows(rf"^>large +>0.99 +{fit.adequacy.item():.2f} can explain")
        shown = await terminal.shows(r"region_depth \(m\) *\n (\S+) \((\S+) to (\S+)\)")
        low, median, high = fit.estimate.values.ravel() * 1.4 / 50
        assert list(map(float, shown.groups())) == pytest.approx([median, low, high], abs=0.05)
        assert re.search(r"█.*\n 0.84─+5.6", terminal.text)
        assert terminal.lines[-1].rstrip().endswith("? Help q Quit")

        await terminal.press("tab")
        share = which.total.sel(parameter="region_depth").item()
        await terminal.shows(rf"^ region_depth [█░]+ .* {np.clip(share, 0, 1):.0%} \(")

        await terminal.press("tab")
        await terminal.shows(r"region_depth \(px\)(.|\n)*30─+90")
        axis = next(line for line in terminal.lines if "30─" in line)
        column = next(line for line in terminal.lines[::-1] if "@" in line).index("@")
        share = (column - axis.index("30")) / (len(axis.strip()) - 1)
        assert 30 + 60 * share == pytest.approx(best.best.item(), abs=1)


def test_the_analyses_of_format_3_are_drawn_too():
    tabs = {tab.name: tab for tab in Catalog(DATA / "format-3").scan().studies}
    for name, words in (("fit", " to "), ("which", "chance")):
        finding = tabs[f"format-3: {name}"].cells[0].finding
        assert words in "".join(draw_finding(finding, 80, 12).lines()[1:])


@pytest.mark.slow
@asynchronous
async def test_each_flight_of_a_group_has_its_accepted_runs(tmp_path):
    for birds, name in enumerate("abc", 5):
        write_simulated_flight(tmp_path / f"{name}.csv", birds=birds, steps=200, arena=300 + birds)
    tracks = ", ".join(f"{name}: {{files: {name}.csv, wingspan: 1.4}}" for name in "abc")
    fit = "fit: {old: [a, b], young: c}, model: large, steps: 200, points: 200"
    text = f"tracks: {{{tracks}}}\nanalyses: {{age: {{{fit}}}}}"
    folder = store_study(tmp_path / "results", text, report=True)[0]
    young = xr.load_dataset(folder / "analyses/age.nc").accepted.sel(group="young").values[0, 0]
    async with browsing(folder, (150, 50)) as terminal:
        await terminal.shows(r"large for a .* large .*\n.*large for b .*\n.*large for c ")
        await terminal.press("down", "down", "enter")
        await terminal.shows(f"100 of 100 runs(.|\n)*Point {young} ends")
        await terminal.press("enter")
        await terminal.shows("c: 7 observed birds")


@pytest.mark.slow
@asynchronous
async def test_every_analysis_and_a_sample_have_runs_that_play(folder):
    async with browsing(folder, (80, 24)) as terminal:
        await terminal.shows(r"\[mine: explain\]")
        for tab, listed in (
            ("Of the variance in depth", 64),
            ("The best setting found", 4),
            (r"3\.\.9", 12),
        ):
            await terminal.press("tab")
            await terminal.shows(tab)
            await terminal.press("c")
            await terminal.shows(r"\d+ point")
            await terminal.press("escape", "enter")
            await terminal.shows("Point .* ends")
            assert len(terminal.app.screen.table.order) == listed
            await terminal.press("enter")
            await terminal.shows("simulated again, and it ends as stored")
            await terminal.press("escape", "escape")


@asynchronous
async def test_an_unfinished_analysis_shows_its_progress(tmp_path):
    best = "minimize: depth, birds: 4, points: 8, runs: 2, ranges: {arena: {from: 90, to: 900}}"
    text = f"steps: 20\nanalyses: {{best: {{{best}}}}}"
    carry_out(plan_for(tmp_path / "results", text), tasks=3)
    async with browsing(tmp_path / "results") as terminal:
        await terminal.shows(r"best \(unfinished\)(.|\n)*18 of 134 runs")


@pytest.mark.slow
@asynchronous
async def test_a_model_flies_on_from_a_frame_of_real_birds(folder):
    real = flocktui.load(folder, tracks="flock")
    async with browsing(folder, (130, 40)) as terminal:
        await terminal.shows(r"\[mine: explain\]")
        await terminal.press("shift+tab", "down", "enter")
        await terminal.shows("1 of 1 runs")
        await terminal.press("enter")
        await terminal.shows("7 observed birds(.|\n)*paused")
        await terminal.press("left", "e")
        await terminal.type("model=small steps=50")
        await terminal.shows("the model small flies on from the real birds at 1.8 s")
        pane = terminal.app.screen.panes[0]
        expected = flocktui.simulate(model="small", steps=50, start=real.isel(time=9), run=0)
        assert np.array_equal(pane.replay.run.full_track("x"), expected.x)
        assert eval(pane.source.python()).x.equals(expected.x)
        await terminal.press("x")
        await terminal.shows("seed 2008(.|\n)*the model small flies on")
        await terminal.press("e")
        await terminal.type("model=migrants")
        await terminal.shows("the model migrants flies on from the real birds at 1.8 s")
        await terminal.press("o")
        await terminal.shows("7 observed birds(.|\n)*formation")
        await terminal.press("b", "d", "enter")
        await terminal.shows("large birds=6 (.|\n)*with bird . removed")
