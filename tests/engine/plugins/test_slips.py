"""Slips in a plugin get a sentence, and never an empty column or a traceback."""

import numpy as np
import pytest

import flocktui
from tests.studies import plan_for
from tests.workflow.harness import python


@pytest.mark.parametrize(
    ("typed", "meant"), [("region", "regions"), ("Heading", "heading"), ("powers", "power")]
)
def test_a_need_that_is_misspelt(typed, meant):
    with pytest.raises(ValueError, match=f"needs {typed}, .* Did you mean {meant}"):

        @flocktui.indicator(needs=typed)
        def width(frame):
            return np.ptp(frame.x)


def test_a_misspelt_track_of_the_users_own_model(tmp_path):
    (tmp_path / "mine.py").write_text("""
import flocktui

@flocktui.indicator(needs="patiense")
def calm(frame):
    return frame.patiense.mean()

@flocktui.model("patient")
class Patient(flocktui.LargeBirds):
    def turn(self, bird, rng):
        bird.state["patience"] = 1
        return super().turn(bird, rng)
""")
    with pytest.raises(ValueError, match="Did you mean patience"):
        plan_for(tmp_path / "results", "plugins: [mine.py]\nsweeps: {a: {model: patient}}")


@pytest.mark.parametrize("kind", [flocktui.LargeBirds, flocktui.Migrants])
def test_the_power_after_several_moves(kind):
    asked = []

    class Asking(kind):
        def turn(self, bird, rng):
            each = [[bird.power_at(dx, dy) for dx in (-3, 0, 3)] for dy in (0, 2)]
            asked.append((bird.power_at(np.array([-3, 0, 3]), [[0], [2]]), each))
            return super().turn(bird, rng)

    Asking(start={"x": [0, 45], "y": [0, -30]}, steps=1).fly(flocktui.Streams(1, 0), True)
    np.testing.assert_array_equal(*zip(*asked, strict=True))
    assert np.ptp(asked[0][0]) > 0


@pytest.mark.slow
def test_kernels_run_as_plain_python_for_a_debugger(tmp_path):
    script = """
import flocktui

@flocktui.kernel
def wake(across):
    return flocktui.interference(across)

@flocktui.model("thrifty")
class Thrifty(flocktui.Migrants):
    def turn(self, bird, rng):
        bird.state["felt"] = bird.power + wake(0.9)
        return super().turn(bird, rng)

for model in ("large", "small", "migrants", "thrifty", "reynolds", "flake", "fuzzy"):
    run = flocktui.simulate(model=model, birds=4, steps=5, run=0)
    print(run.x_final.values.round(4), run.drag_saving.values.round(6))
"""
    plain = python(tmp_path, "-c", script, NUMBA_DISABLE_JIT="1")
    assert plain == python(tmp_path, "-c", script)
