import json
import re
import zlib

import netCDF4
import numpy as np
import pytest

import flocktui
from flocktui.data.assignments import amended
from flocktui.render.text import ARROWS
from flocktui.tui.screens.player import PlayerScreen
from tests.engine.plugins.examples import PLUGIN
from tests.flocktui.terminal import asynchronous, browsing, running
from tests.studies import run_file, store_study


def places(picture, letters):
    return np.array(
        [
            (found.start(), row)
            for row, line in enumerate(picture.split("\n"))
            for found in re.finditer(f"[{letters}]", line)
        ]
    )


@pytest.mark.parametrize(("cell", "birds", "size"), [(1, 15, (80, 24)), (2, 35, (160, 50))])
@asynchronous
async def test_birds_are_in_true_proportions(stored, cell, birds, size):
    run = flocktui.load(stored / "demo", birds=birds, run=1)
    async with browsing(stored, size) as terminal:
        await terminal.play(cell, run=1)
        drawn, (leader,) = places(terminal.sky(), "oA"), places(terminal.sky(), "A")
        assert (len(drawn), leader[1]) == (birds, drawn[:, 1].min())
        columns, rows = np.ptp(drawn, axis=0)
        scale = np.ptp(run.x_final.values) / columns
        assert rows == pytest.approx(np.ptp(run.y_final.values) / scale / 2, abs=1.2)
        wings = max(map(len, re.findall(r"(?<= )-+[oA]-+(?= )", terminal.sky())))
        assert wings == pytest.approx(50 / scale, abs=1.6)


@pytest.mark.slow
@asynchronous
async def test_moving_through_time(stored):
    run = flocktui.load(stored / "demo", birds=15, run=0)
    settled = int(run.stabilization_time)
    async with browsing(stored) as terminal:
        await terminal.play(1)
        await terminal.shows(
            f"large birds=15  seed 2007  run 0  stable from step {settled}"
            f"(.|\n)*step +{settled}/2000 paused"
        )
        await terminal.press("left", "h", "l")
        await terminal.shows(f"step +{settled - 1}/")
        await terminal.press("home", "right_square_bracket")
        await terminal.shows(f"step +{settled // 20}/")
        await terminal.press("g")
        await terminal.type("2001")
        await terminal.shows("must be from 0 to 2000")
        await terminal.press(*["backspace"] * 4)
        await terminal.type("40")
        await terminal.shows("step +40/2000 paused")

        now = flocktui.measure(run.x[:, 40], run.y[:, 40])
        moving = ((run.x[:, 40] != run.x[:, 39]) | (run.y[:, 40] != run.y[:, 39])).sum()
        values = {
            "leaders": f"{now.leaders:.0f}",
            "groups": f"{now.groups:.0f}",
            "segments": f"{now.segments:.0f}",
        }
        values |= {
            "distance": f"{now.segment_distance:.1f} px",
            "compact": f"{now.compactness:.0f} px",
            "moving": moving.item(),
        }
        for name, value in (values | {"drag": f"{now.drag_saving:.0%}"}).items():
            before, after = re.search(
                rf"{name} +{value} ([▁-█ ]*)│([▁-█]*)", terminal.text
            ).groups()
            assert len(before) == round(40 / settled * (len(before) + len(after)))

        await terminal.click(f"─ {settled}")
        await terminal.shows(f"step +{settled}/")
        await terminal.press("j", "j", "space")  # from the end, it starts again
        await terminal.shows(r"step +\d\d?/2000 playing 5/s")
        await terminal.press(*"k" * 6)
        await terminal.shows(f"step +{settled}/2000 paused  1000/s")


@pytest.mark.slow
@asynchronous
async def test_layers_zoom_and_pan(stored):
    async with browsing(stored, (120, 40)) as terminal:
        await terminal.play(1, run=1)
        await terminal.press("left_square_bracket")
        plain = terminal.sky()
        for key, mark in (("s", r"[/\\]"), ("r", ":::"), ("t", r"\.")):
            await terminal.press(key)
            assert re.search(mark, terminal.sky())
            assert not re.search(mark, plain)
            await terminal.press(key)
        await terminal.press("H")
        assert (places(terminal.sky(), "A") == places(plain, "A") + np.array([8, 0])).all()
        await terminal.press("0", "minus", "minus")
        widths = [np.ptp(places(picture, "oA")[:, 0]) for picture in (terminal.sky(), plain)]
        assert widths[0] == pytest.approx(widths[1] / 2, abs=1.5)
        await terminal.press("plus", "plus")
        assert terminal.sky() == plain
        assert "leaders" in terminal.text
        await terminal.press("i")
        assert "leaders" not in terminal.text


@asynchronous
async def test_the_swinging_bird_and_its_cause(stored):
    run = flocktui.load(stored / "demo", birds=15, search_angle=170, run=0)
    (swinging,) = np.flatnonzero(run.x[:, -1] != run.x[:, -2])
    async with browsing(stored) as terminal:
        await terminal.play()
        await terminal.press("m")
        await terminal.shows(rf"Bird {swinging} at .* saves \d+% of its induced drag")
        cause = (await terminal.shows(r"It swings: bird (\d+) came into view"))[1]
        assert re.search(
            r"3 px left, toward its station(.|\n)*Sees 14 birds(.|\n)*visible, has its station",
            terminal.text,
        )
        assert (terminal.sky().count("*"), terminal.sky().count("@")) == (14, 1)
        await terminal.press("left")
        await terminal.shows(f"3 px right, toward(.|\n)*bird {cause} went out of view")
        assert terminal.sky().count("*") == 13
        await terminal.press("escape")
        assert ("@" in terminal.text, "leaders" in terminal.text) == (False, True)


@pytest.mark.slow
@asynchronous
async def test_selecting_with_keys_and_the_mouse(stored):
    run = flocktui.load(stored / "demo", birds=15, run=0)
    async with browsing(stored) as terminal:
        await terminal.play(1)
        await terminal.click("A")
        await terminal.shows(f"Bird {run.y_final.values.argmax()} at(.|\n)*Lead: it sees nobody")
        await terminal.press("escape", "B")
        await terminal.shows(
            f"Bird {run.x_final.values.argmax()} at(.|\n)*Hold: it is on its station"
        )


@pytest.mark.slow
@asynchronous
async def test_two_runs_on_one_clock(stored):
    async with browsing(stored, (161, 40)) as terminal:
        await terminal.play(run=2)
        await terminal.press("c", "enter")
        await terminal.shows(
            r"comparison  seed 2007  run 2 .*\n.*search_angle=170 .*│ large birds=15  stable"
        )
        await terminal.press("f")
        assert [terminal.sky(pane).count("A") for pane in (0, 1)] == [3, 1]
        await terminal.press("home")
        left, right = (places(terminal.sky(pane), "oA") for pane in (0, 1))
        assert (left - left[0] == right - right[0]).all(), "they share their start"
        await terminal.press("n")
        await terminal.shows("comparison  seed 2007  run 3 ")
        await terminal.press("escape")
        assert (len(terminal.app.screen.panes), "comparison" in terminal.text) == (1, False)


@asynchronous
async def test_a_run_without_frames_is_simulated_again_and_checked(results):
    with netCDF4.Dataset(run_file(results, "large-birds_15-search_angle_170"), "a") as file:
        file["x_final"][8, 0] += 1
        checksums = json.loads(file.checksums) | {
            "x_final": zlib.crc32(file["x_final"][:].tobytes())
        }
        file.checksums = json.dumps(checksums)
    async with browsing(results) as terminal:
        await terminal.play(run=7)
        await terminal.shows("simulated again, and it ends as stored")
        end = terminal.sky()
        await terminal.press("home")
        assert terminal.sky() != end
        await terminal.press("n")
        await terminal.shows("DIFFERENTLY(.|\n)*step 2000/2000 paused")
        end = terminal.sky()
        await terminal.press("home")
        assert terminal.sky() == end


@asynchronous
async def test_a_rival_plays_with_its_headings(stored):
    heading = flocktui.load(stored / "demo", model="flake", birds=8, run=0).heading_final.values
    async with browsing(stored, (160, 50)) as terminal:
        await terminal.play(3)
        expected = sorted(ARROWS[round(angle / np.pi * 4) % 8] for angle in heading)
        assert sorted(re.findall(f"[{ARROWS}]", terminal.sky())) == expected
        assert ("polar" in terminal.text, "leaders" in terminal.text) == (True, False)
        await terminal.press("b", "r", "s", "t")
        await terminal.shows(r"Heading \d+°")


@asynchronous
async def test_fly_changes_a_parameter_or_the_seed():
    async with running(PlayerScreen(amended(None, "--birds 5"))) as terminal:
        await terminal.shows("large birds=5  seed 2007  run 0  stable")
        await terminal.press("f", "e")
        await terminal.type("birds=0")
        await terminal.shows("birds is 0, but must be")
        await terminal.press("backspace")
        await terminal.type("7 model=small")
        await terminal.shows("small birds=7  seed 2007  run 0  stable")
        assert len(places(terminal.sky(), "oA")) == 7
        await terminal.press("x", "escape")
        time = flocktui.simulate(model="small", birds=7, seed=2008).stabilization_time.item()
        await terminal.shows(f"seed 2008  run 0  stable from step {time:.0f}")


@pytest.mark.slow
@asynchronous
async def test_help_palette_and_resizing_in_ascii(stored):
    async with browsing(stored, ascii_only=True) as terminal:
        await terminal.play(1, run=1)
        screens = [terminal.text]
        assert len(set(re.search(r"compact +\d+ px (\S+)", terminal.text)[1])) >= 4, (
            "a readable ramp"
        )
        await terminal.press("question_mark")
        await terminal.shows("space +Play or pause")
        screens.append(terminal.text)
        await terminal.press("escape", "ctrl+p", *"regions")
        await terminal.shows("Show or hide regions")
        screens.append(terminal.text)
        await terminal.press("enter")
        await terminal.shows(":::")
        await terminal.press("b")
        for size in ((10, 3), (160, 50), (80, 24)):
            await terminal.pilot.resize_terminal(*size)
            await terminal.press("l")
            screens.append(terminal.text)
        assert terminal.sky().count("@") == 1
        assert all(screen.isascii() for screen in screens)


@asynchronous
async def test_sparklines_are_current_after_they_were_hidden(stored):
    async with browsing(stored) as terminal:
        await terminal.play(1)
        at_the_end = terminal.text
        await terminal.press("home", "b", "f", "escape")
        await terminal.shows("leaders +1 ")
        assert terminal.lines[:-1] == at_the_end.split("\n")[:-1]


@asynchronous
async def test_the_formation_is_named_and_the_python_call_gives_the_run(stored):
    async with browsing(stored) as terminal:
        await terminal.play(run=3)
        await terminal.press("y")
        await terminal.shows(r"Copied(.|\n)*flocktui.load")
        run = eval(terminal.app.clipboard)
        assert (run.run, json.loads(run.parameters)["search_angle"]) == (3, 170)
        await terminal.press("escape")
        await terminal.shows(f"formation {run.formation.item()} ")
        await terminal.press("x", "y")
        assert (
            terminal.app.clipboard
            == "flocktui.simulate(model='large', birds=15, search_angle=170, seed=2008, run=3)"
        )


@pytest.mark.slow
@asynchronous
async def test_saving_a_frame_and_an_animation(stored, tmp_path):
    async with browsing(stored, (120, 30)) as terminal:
        await terminal.play(1)
        for path, words in (
            (tmp_path / "v.png", "Wrote"),
            (tmp_path / "v.gif", r"Wrote(.|\n)*\.gif"),
            (tmp_path / "v.png", "exists"),
            (stored / "demo/v.png", "inside the results"),
        ):
            await terminal.press("w")
            terminal.app.screen.query_one("Input").value = str(path)
            await terminal.press("enter")
            await terminal.shows(words)
            if "Wrote" in words:
                while not path.exists():
                    await terminal.pilot.pause(0.05)
            else:
                await terminal.press("escape")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["v.gif", "v.png"]


@pytest.mark.slow
@asynchronous
async def test_a_twin_that_is_not_stored_is_simulated(stored):
    async with browsing(stored, (161, 40)) as terminal:
        await terminal.play(1, run=5)
        await terminal.press("c")
        await terminal.shows("large birds=35 +to simulate")
        await terminal.click("large birds=35")
        await terminal.press("enter")
        time = flocktui.simulate(birds=35, run=5).stabilization_time.item()
        await terminal.shows(f"run 5 .*\n.*birds=35  stable from step {time:.0f}, not stored")


@asynchronous
@pytest.mark.slow
async def test_what_if_a_bird_is_removed_or_moved(stored):
    async with browsing(stored, (120, 40)) as terminal:
        await terminal.play(1, run=1)
        stored_end = terminal.sky()
        await terminal.press("d")
        await terminal.shows("Select a bird first")
        await terminal.click("A")
        await terminal.press("d")
        await terminal.shows(
            r"What if: bird \d+ removed at step \d+. No longer the stored run(.|\n)*random"
        )
        await terminal.press("f")
        assert (len(places(terminal.sky(), "oA")), terminal.sky().count("A")) == (14, 1)
        await terminal.press("o")
        await terminal.shows(r"stable from step \d+ *\n(?! What)(.|\n)*random lines")
        assert not terminal.app.screen.clock.playing
        await terminal.press("f", "b", "v")
        await terminal.type("-300 -200")
        await terminal.shows(r"moved by \(-300, -200\)(.|\n)*random lines")
        await terminal.press("f")
        assert (len(places(terminal.sky(), "oA")), terminal.sky() != stored_end) == (15, True)


@pytest.mark.parametrize("is_named", [True, False])
@asynchronous
@pytest.mark.slow
async def test_a_plugins_runs_play_with_or_without_it(tmp_path, forget_plugins, is_named):
    (tmp_path / "mine.py").write_text(PLUGIN, encoding="utf-8")
    study = "plugins: [mine.py]\nruns: 3\nsweeps: {a: {model: healing, birds: 6}}"
    runs = flocktui.load(store_study(tmp_path / "results", study)[0])
    if not is_named:
        forget_plugins()
    async with browsing(tmp_path / "results", (200, 40)) as terminal:
        await terminal.shows(f"healing_time.*width.*travel(.|\n)* {runs.width.mean():.4g} ")
        await terminal.press("enter", "slash")
        await terminal.type(f"travel > {runs.travel.min().item() + 0.01}")
        await terminal.shows("2 of 3 runs")
        await terminal.press("enter")
        await terminal.shows("random lines")
        await terminal.press("f", "b", "s", "t", "r")
        await terminal.shows("Lead: it sees nobody" if is_named else "It follows nobody")
        assert bool(re.search(r"width +[\d.]+ px [▁-█]", terminal.text)) == is_named


@asynchronous
async def test_a_redraw_before_the_run_is_announced_does_not_pause_it(stored, monkeypatch):
    announce = PlayerScreen.on_pane_loaded
    monkeypatch.setattr(PlayerScreen, "on_pane_loaded", PlayerScreen.draw)
    async with browsing(stored) as terminal:
        await terminal.shows("^>[a-z]")
        await terminal.press("enter")
        await terminal.shows(r" of [\d,]+ runs")
        await terminal.press("enter")
        await terminal.shows(r"random lines(.|\n)*^ step +0/")
        await terminal.pilot.pause(0.2)  # time for several ticks
        announce(terminal.app.screen)
        assert terminal.app.screen.clock.playing
        await terminal.shows(r"^ step +[1-9]\d*/")
