"""Turning a parameter while the birds fly."""

import numpy as np
import pytest

import flocktui
from flocktui.data import changing
from flocktui.data.assignments import amended
from flocktui.data.sliders import turned
from flocktui.tui.screens.player import PlayerScreen
from tests.flocktui.terminal import asynchronous, running


def flying(text, size=(80, 24)):
    return running(PlayerScreen(amended(None, text), with_panel=True), size)


async def go_to(terminal, step):
    await terminal.shows("random lines")
    await terminal.press("g")
    await terminal.type(str(step))
    await terminal.shows(f"step +{step}/.* paused")


def assert_python_gives_the_frames(source, replay):
    run = eval(source.python(), {"flocktui": flocktui})
    frames = run.x[:, replay.first : replay.first + replay.setup.steps + 1]
    assert np.array_equal(frames, replay.run.full_track("x"))


def define_drifting(*, has_fly_from):
    """A model whose frames depend on how many are asked for, and on a global generator."""

    def drift(self, x, y, streams, steps, keep_frames=True):
        if self.noise > 5:
            raise ArithmeticError("too windy")
        moves = self.noise * streams.flight.normal(size=(len(x), steps)) + np.random.normal()  # noqa: NPY002
        xs = np.c_[x, x[:, None] + moves.cumsum(axis=1)]
        return flocktui.Flight(xs, y[:, None] + 0 * xs)

    class Drifting(flocktui.Model):
        noise: float = flocktui.parameter(1, "Size of a step", unit="px", ge=0)

        def fly(self, streams, keep_frames):
            x, y = flocktui.place(self.start, self.birds, 400, 100, streams.start)
            return drift(self, x, y, streams, self.steps)

    if has_fly_from:
        Drifting.fly_from = drift
    flocktui.model("drifting")(Drifting)


@asynchronous
async def test_a_turn_takes_effect_from_the_frame_in_view_and_is_copied_as_python():
    plain = flocktui.simulate(birds=12, run=0)
    async with flying("birds=12") as terminal:
        await go_to(terminal, 60)
        await terminal.shows(r">search_angle +180°(.|\n)*Search angle: a number")
        await terminal.press("left", "left")
        await terminal.shows("large birds=12 search_angle=160(.|\n)*step +60/.* paused")
        await go_to(terminal, 150)
        await terminal.press("down", "down", "down", "right")
        await terminal.shows(r"step +150/400 paused")
        await terminal.press("home")
        await terminal.shows(r"search_angle +180°(.|\n)*^ leaders .*╎.*╎")
        await terminal.press("y")
        assert (
            "changes={60: {'search_angle': 160.0}, 150: {'region_depth': 55.0}}"
            in terminal.app.clipboard
        )
        pane = terminal.app.screen_stack[-2].panes[0]
        assert_python_gives_the_frames(pane.source, pane.replay)
        assert np.array_equal(pane.replay.run.x[:, :61], plain.x[:, :61])
        assert not np.array_equal(pane.replay.run.x[:, :150], plain.x[:, :150])
        await terminal.press("escape", "o")
        await terminal.shows("^ large birds=12  seed 2007(.|\n)*step +60/2000 paused")


@asynchronous
async def test_a_refused_value_leaves_the_flight_and_a_start_parameter_starts_it_again():
    async with flying("birds=6", (120, 40)) as terminal:
        await go_to(terminal, 30)
        await terminal.shows("region_depth +50 px +Region depth")
        before, sky = terminal.app.screen.panes[0].replay, terminal.sky()
        await terminal.press("enter")
        await terminal.type("200")
        await terminal.shows(r">search_angle +180°(.|\n)*search_angle is 200, but must be")
        assert (terminal.app.screen.panes[0].replay, terminal.sky()) == (before, sky)
        await terminal.press("up", "up", "up", "up", "right")
        await terminal.shows("birds=7(.|\n)*It starts again, as birds cannot(.|\n)*step +0/")


@pytest.mark.slow
@asynchronous
async def test_the_birds_fly_on_without_end_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(changing, "KEPT_STEPS", 100)
    async with flying("model=flake birds=5 steps=100") as terminal:
        await terminal.shows("random lines")
        await go_to(terminal, 190)
        await terminal.press(*"kkkk", "space")
        await terminal.shows(r"step +[3-9]\d{3}/\d+ playing")
        await terminal.press("space", "right")
        await terminal.shows("world=plane")
        pane = terminal.app.screen.panes[0]
        assert pane.replay.first > 1000
        assert_python_gives_the_frames(pane.source, pane.replay)


def test_a_users_model_is_tuned_and_keeps_the_frames_that_were_seen():
    define_drifting(has_fly_from=True)
    source = amended(None, "model=drifting birds=3 steps=300")
    replay = source.open()
    for time, noise in ((100, 2), (500, 3), (500, 4), (420, 0.5), (420, 2), (430, 3)):
        source = changing.flown_further(source, replay, time, 100)
        seen = source.open()
        source, _ = changing.tuned(source, seen, time, {"noise": noise})
        replay = source.open()
        assert np.array_equal(replay.run.x[:, : time + 1], seen.run.x[:, : time + 1])
        assert_python_gives_the_frames(source, replay)
    assert replay.changes == [100, 430]
    with pytest.raises(ValueError, match="too windy"):
        changing.tuned(source, replay, 450, {"noise": 6})


def test_a_model_without_its_own_fly_from_starts_again():
    define_drifting(has_fly_from=False)

    @flocktui.model("shifted")
    class Shifted(flocktui.LargeBirds):
        def fly(self, streams, keep_frames):
            return super().fly(streams, keep_frames)

    for name in ("drifting", "shifted"):
        source = amended(None, f"model={name} birds=3 steps=50")
        anew, reason = changing.tuned(source, source.open(), 20, {"wingspan": 60})
        assert reason == f"the model {name} has no fly_from of its own"
        assert anew.python().endswith("birds=3, steps=50, wingspan=60, seed=2007, run=0)")


@pytest.mark.parametrize(
    ("model", "name", "value", "down", "up"),
    [
        ("large", "search_angle", 180.0, 170, 180),
        ("large", "search_angle", 173.0, 170, 180),
        ("large", "memory", 0.0, 0, 0.1),
        ("large", "birds", 25, 24, 26),
        ("large", "gap_choice", "nearest", "nearest_visible", "nearest_visible"),
        ("dynamic", "reaction_delay", 0.1, 0.09, 0.11),
        ("migrants", "stamina", None, None, None),
    ],
)
def test_notches(model, name, value, down, up):
    assert [turned(model, name, value, way) for way in (-1, 1)] == [down, up]


def test_the_call_before_a_what_if_has_the_earlier_changes():
    source = amended(None, "birds=5")
    source, _ = changing.tuned(source, source.open(), 20, {"memory": 0.5})
    source = changing.disturbed(source, source.open(), 40, 0, None)
    assert source.python().endswith("changes={20: {'memory': 0.5}})  # before the what-if")
    assert source.at(1).python() == "flocktui.simulate(model='large', birds=5, seed=2007, run=1)"
