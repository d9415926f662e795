"""What birds remember: from turn to turn, and from one flight to the next."""

import copy

import numpy as np
import pytest

import flocktui
from flocktui.data.changing import disturbed
from flocktui.data.sources import Fresh
from flocktui.engine.models.registry import make_model
from tests.engine.cases import odd_migrants, odd_model
from tests.studies import store_study


def test_a_bird_can_remember_where_the_flock_was():
    @flocktui.model("watchful")
    class Watchful(flocktui.LargeBirds):
        def turn(self, bird, rng):
            first = bird.state.setdefault("_first", bird.flock.x)
            bird.state["moved"] = np.abs(bird.flock.x - first).sum()
            return super().turn(bird, rng)

    assert (flocktui.simulate(model="watchful", birds=5, steps=9).moved_final > 0).all()


def test_an_array_with_no_dimensions_is_a_number():
    @flocktui.model("choosy")
    class Choosy(flocktui.LargeBirds):
        def turn(self, bird, rng):
            bird.state["k"] = np.where(bird.step > 1, 2.5, 1)
            return super().turn(bird, rng)

    run = flocktui.simulate(model="choosy", birds=1, steps=3, run=0)
    assert run.k.values[0, 1:].tolist() == [1, 2.5, 2.5]


class Counting(flocktui.LargeBirds):
    def turn(self, bird, rng):
        bird.state["turns"] = bird.state.get("turns", 0) + 1
        bird.state["step"] = bird.step
        move = super().turn(bird, rng)
        return move._replace(dx=move.dx + rng.normal(0, 0.1)) if abs(move.dx) == 3 else move


@pytest.mark.parametrize("settles", [False, True])
def test_steps_and_states_go_on_after_fly_from(settles):
    @flocktui.model("twice")
    class Twice(Counting):
        def fly(self, streams, keep_frames):
            before = self.model_copy(update={"steps": 400}).first_part(streams)
            assert before.results.get("stable", False) == settles
            x, y = before.x[:, -1].copy(), before.y[:, -1].copy()
            x[-1] = y[-1] = np.nan
            x[0] += 900
            return before.then(self.fly_from(x, y, streams, self.steps - before.steps))

        def first_part(self, streams):
            return super().fly(streams, True)

    Twice.settles = settles
    run = flocktui.simulate(model="twice", birds=5, steps=450, run=0).isel(bird=0)
    end = int(run.stabilization_time) if settles else 450
    for name in ("turns", "step"):
        assert run[name].values[1 : end + 1].tolist() == list(range(1, end + 1))


def test_a_what_if_that_moves_nobody_changes_nothing():
    flocktui.model("counting")(Counting)
    models = [
        make_model({"model": name, "birds": 9, "steps": 300} | own)
        for name, own in (
            ("migrants", {"stamina": 30}),
            ("counting", {"memory": 0.5}),
            ("flake", {}),
            ("fuzzy", {}),
        )
    ]
    models += [make(seed, 7, 40) for make in (odd_migrants, odd_model) for seed in range(60)]
    for model in models:
        source, frames = Fresh(model.setup, 1, 0), model.steps + 1
        replay = original = source.open()
        times = [model.steps // part for part in (3, 2, 4)]  # each what-if is on the one before
        # A rival's start is finer than its first frame shows.
        for time in times if "heading" in original.run.tracks else [*times, 0]:
            source = disturbed(source, replay, time, 0, (0, 0))
            replay = source.open()
            for name in original.run.tracks:
                ours, theirs = (one.run.full_track(name)[:, :frames] for one in (replay, original))
                np.testing.assert_array_equal(ours, theirs, f"{name} at {time}: {model}")


@pytest.mark.slow
def test_frames_that_were_not_kept_never_come_from_other_code(tmp_path):
    early = {"offset": 1}

    @flocktui.model("detour")
    class Detour(flocktui.Model):
        def fly(self, streams, keep_frames):
            x = streams.flight.normal(size=(self.birds, self.steps + 1))
            x[:, :3] += early["offset"]
            return flocktui.Flight(x, x)

    runs = flocktui.simulate(model="detour", birds=2, steps=9, runs=12)
    study = "trajectories: 0\nruns: 12\nsweeps: {a: {model: detour, birds: 2, steps: 9}}"
    folder, _ = store_study(tmp_path / "results", study)
    assert flocktui.load(folder).x[10].equals(runs.x[10])
    early["offset"] = 2
    for dataset in (runs, flocktui.load(folder)):
        with pytest.raises(ValueError, match=r"Run 11 kept no frames.* the frames before the last"):
            dataset.x[11].load()


def test_a_copy_of_the_streams_branches_a_flight():
    model, streams = Counting(birds=5, steps=9), flocktui.Streams(1, 0)
    before = model.fly(streams, True)
    one, other = (
        model.fly_from(before.x[:, -1], before.y[:, -1], copy.deepcopy(streams), 3) for _ in "ab"
    )
    assert one.x.tolist() == other.x.tolist()
    assert other.tracks["turns"][0].tolist() == [9, 10, 11, 12]
