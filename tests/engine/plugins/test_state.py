"""What birds remember: from turn to turn, and from one flight to the next."""

import numpy as np

import flocktui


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
