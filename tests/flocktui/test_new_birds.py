"""Migrants and real birds in the terminal."""

import re

import numpy as np

import flocktui
from flocktui.data.assignments import amended
from flocktui.data.sources import Observed
from flocktui.tui.screens.player import PlayerScreen
from tests.engine.inference.flocks import following_a_course
from tests.engine.tracks.flights import flight
from tests.flocktui.terminal import asynchronous, browsing, running
from tests.flocktui.test_player import places
from tests.studies import store_study


@asynchronous
async def test_a_leader_that_hands_over():
    settings = {"model": "migrants", "birds": 6, "stamina": 300, "young": 1, "steps": 900}
    run = flocktui.simulate(run=0, **settings)
    time, bird = next(pair for pair in np.argwhere(run.dropping_back.values.T) if pair[1] > 0)
    source = amended(None, " ".join(f"{name}={value}" for name, value in settings.items()))
    async with running(PlayerScreen(source), (160, 50)) as terminal:
        await terminal.shows("random lines")
        await terminal.press("g")
        await terminal.type(str(time - 1))
        while terminal.app.screen.panes[0].selected != bird:
            await terminal.press("b")
        await terminal.shows(r"led for 3\d\d steps, and drops back")
        assert all(words in terminal.text for words in ("Power", "Work at the front"))
        await terminal.press("right")
        assert [len(places(terminal.sky(), letter)) >= 1 for letter in "DY"] == [True, True]


@asynchronous
async def test_height_is_seen_from_behind():
    settings = "model=small_migrants birds=5 arena_height=600 steps=1"
    async with running(PlayerScreen(amended(None, settings)), (160, 50)) as terminal:
        await terminal.shows("random lines")
        await terminal.press("f", "z")
        await terminal.shows("from behind")
        run = flocktui.simulate(model="small_migrants", birds=5, arena_height=600, steps=1, run=0)
        columns, rows = np.ptp(_birds(terminal), axis=0)
        scale = np.ptp(run.x_final.values) / columns
        assert abs(rows - np.ptp(run.z_final.values) / scale / 2) < 1.2


def _birds(terminal):
    lines = terminal.sky().split("\n")
    return places("\n".join("" if "from behind" in line else line for line in lines), "oA")


@asynchronous
async def test_real_birds_fly_up_the_screen_in_seconds(tmp_path):
    table = flight()
    table["time"] += 500 * (table.time > 1)
    table.to_csv(tmp_path / "geese.csv", index=False)
    source = Observed.read([str(tmp_path / "geese.csv")], {"wingspan": "1.4"})
    async with running(PlayerScreen(source)) as terminal:
        await terminal.shows(r"geese: 9 observed birds(.|\n)*50\d\.\d/508.0 s playing 1x")
        await terminal.shows("random lines")
        await terminal.press("f")
        birds, (leader,) = places(terminal.sky(), "oA"), places(terminal.sky(), "A")
        assert (len(birds), leader[1]) == (9, birds[:, 1].min())
        await terminal.press("b")
        await terminal.shows("Bird b0 at")
        await terminal.press("x")
        await terminal.shows("These are real birds")
        terminal.app.clear_notifications()
        for key, prompt in zip("edv", ("Fly on as", "Fly on as", "forward, in m."), strict=True):
            await terminal.press(key)
            await terminal.shows(prompt)
            await terminal.press("escape")
        await terminal.press("y")
        await terminal.shows("flocktui.read_tracks")


@asynchronous
async def test_a_stored_flight_is_browsed_beside_simulated_cells(tmp_path):
    flight().to_csv(tmp_path / "geese.csv", index=False)
    study = "runs: 2\nsweeps: {a: {birds: 5}}\ntracks: {geese: {files: geese.csv, wingspan: 1.4}}"
    folder = store_study(tmp_path / "results", study)[0]
    async with browsing(tmp_path / "results") as terminal:
        await terminal.shows("observed .*geese")
        await terminal.pilot.resize_terminal(200, 24)
        header = (await terminal.shows("^.* compact .*$"))[0]
        end = header.index("compact") + len("compact")
        column = [line[:end].split()[-1] for line in terminal.lines[3:6]]
        simulated, real = (
            flocktui.load(folder, **cell) for cell in ({"birds": 5}, {"tracks": "geese"})
        )
        spans = simulated.compactness.mean() / 50, real.compactness.mean() / 1.4
        assert column == ["spans", *(f"{value:.2f}" for value in spans)]
        await terminal.pilot.resize_terminal(80, 24)
        await terminal.press("j", "enter")
        await terminal.shows("of 1 run")
        await terminal.press("enter")
        await terminal.shows(r"geese: 9 observed birds(.|\n)*random lines")
        await terminal.press("c", "enter")
        await terminal.shows(r"observed birds.*│ large birds=5(.|\n)*formation.*formation")
        await terminal.pilot.resize_terminal(120, 70)
        await terminal.shows(r"^ compact +[\d.]+ spans .*│ compact +[\d.]+ spans ")
        pairs = re.findall(r"^ ([a-z]+) .*│ ([a-z]+) .*[▁-█]", terminal.text, re.MULTILINE)
        assert len(pairs) > 8
        assert all(left == right for left, right in pairs)


@asynchronous
async def test_a_birds_delay_and_its_place_on_the_arm(tmp_path):
    following_a_course(0, [0.4, 0]).to_csv(tmp_path / "winding.csv", index=False)
    flight().to_csv(tmp_path / "geese.csv", index=False)
    for name, words in {
        "winding": r"It turns 0.40 s (before|after) the others",
        "geese": r"It has place \d on the left arm",
    }.items():
        source = Observed.read([str(tmp_path / f"{name}.csv")], {"wingspan": "1.4"})
        async with running(PlayerScreen(source)) as terminal:
            await terminal.shows("random lines")
            await terminal.press("f", "b")
            await terminal.shows(words)
