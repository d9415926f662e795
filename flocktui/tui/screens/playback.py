"""The player's keys for moving through time."""

from contextlib import suppress
from typing import ClassVar

from textual.binding import BindingType

from flocktui.engine.support.inputs import InputError, invalid_value_message, parse_float, parse_int

from .player_base import PlayerBase, hidden, shown
from .prompt import PromptScreen


class Playback(PlayerBase):
    BINDINGS: ClassVar[list[BindingType]] = [
        shown("space", "play", "Play", tooltip="Play or pause"),
        # The panel takes the arrows while it is open.
        hidden("down", "pick(1)", "Next parameter"),
        hidden("up", "pick(-1)", "Previous parameter"),
        hidden("right", "turn(1)", "Turn the parameter up"),
        hidden("left", "turn(-1)", "Turn the parameter down"),
        hidden("right,l", "step(1)", "Step", tooltip="Step forward"),
        hidden("left,h", "step(-1)", "Step back"),
        hidden("up,k", "speed(1)", "Faster"),
        hidden("down,j", "speed(-1)", "Slower"),
        hidden("right_square_bracket,pagedown", "skip(1)", "Skip forward"),
        hidden("left_square_bracket,pageup", "skip(-1)", "Skip back"),
        hidden("home", "skip(-1000)", "Go to the start"),
        shown("f,end", "final", "Final", tooltip="Jump to where it stabilizes, or to its end"),
        hidden("g", "go_to", "Go to a step"),
    ]
    at_final = False
    """Whether runs open at their end."""

    def pause_at(self, step: int) -> None:
        self.clock.playing = self.at_final = False
        self.clock.seek(step)
        self.draw()

    def action_play(self) -> None:
        if all(pane.replay and pane.replay.only_the_end for pane in self.panes):
            return
        self.at_final = False
        self.clock.toggle()
        self.draw()

    def action_step(self, steps: int) -> None:
        self.pause_at(self.clock.time + steps)

    def action_skip(self, way: int) -> None:
        self.at_final = False
        self.clock.seek(
            min(self.clock.horizon, self.clock.time + way * max(1, self.clock.horizon // 20))
        )
        self.draw()

    def action_final(self) -> None:
        self.pause_at(self.clock.horizon)
        self.at_final = True  # and so for the next run too

    async def action_go_to(self) -> None:
        clock = self.clock
        last = clock.steps + clock.is_endless * self.panes[0].source.setup.steps
        span = f"{clock.words(0) if clock.first else 0} to {clock.words(last)}"

        def read(text: str) -> int:
            with suppress(ValueError):
                step = clock.timed.frame_at(parse_float(text)) if clock.timed else parse_int(text)
                if 0 <= step - clock.first <= last:
                    return step - clock.first
            raise InputError(
                invalid_value_message(
                    "The time" if clock.timed else "The step", text, f"from {span}"
                )
            )

        prompt = PromptScreen(
            f"Go to the time, in {clock.timed.units['time']}" if clock.timed else "Go to step",
            span,
            read,
        )
        await self.open(prompt, lambda step: None if step is None else self.pause_at(step))

    def action_speed(self, way: int) -> None:
        self.clock.change_speed(way)
        self.draw()
