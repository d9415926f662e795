"""The parts that need no terminal."""

import numpy as np
import pytest

from flocktui.data.assignments import amended
from flocktui.data.filters import matching
from flocktui.engine.core.variables import Variable
from flocktui.engine.support.inputs import InputError
from flocktui.render.scene import fitted_view
from flocktui.render.sparklines import bars
from flocktui.render.text import clipped, to_ascii

RUNS = {
    "run": np.arange(4),
    "stable": np.array([True, False, False, True]),
    "leaders": np.array([1, 4, 2, np.nan]),
    "drag_saving": np.array([0.8, 0.5, 0.7, 0.1]),
    "formation": np.array(["v", "split", "inverted_v", "j"]),
}
VARIABLES = {name: Variable(name, short="drag" * (name == "drag_saving")) for name in RUNS}


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ("", [0, 1, 2, 3]),
        ("unstable", [1, 2]),
        ("not stable and leaders>3", [1]),
        ("V, J", [0, 3]),
        ("v or j", [0, 3]),
        ("formation == inverted v", [2]),
        ("formation != split drag >= 70%", [0, 2]),
        ("run = 3", [3]),
        ("not leaders > 1", [0]),
    ],
)
def test_filters(text, runs):
    assert np.flatnonzero(matching(text, RUNS, VARIABLES)).tolist() == runs


@pytest.mark.parametrize(
    "text", ["leaders", "leaders >", "size > 1", "v or stable", "3", "drag > 0,5"]
)
def test_filters_that_cannot_be_read(text):
    with pytest.raises(InputError):
        matching(text, RUNS, VARIABLES)


def test_assignments():
    recipe = amended(None, "--optimal-spacing -3 --search-angle=170 --seed 5")
    assert (
        recipe.setup.parameters["optimal_spacing"],
        recipe.setup.parameters["search_angle"],
        recipe.seed,
    ) == (-3, 170, 5)
    changed = amended(recipe, "model=Small, start = {x: [0, 1], y: [2, 3]} run=4")
    assert (
        changed.setup.parameters["birds"],
        changed.setup.parameters["search_angle"],
        changed.seed,
        changed.run,
    ) == (
        2,
        170,
        5,
        4,
    )


@pytest.mark.parametrize(
    "text", ["20", "--birds", "birds=2 birds=3", "--brids 2", "seed=-1", "birds=5000 steps=9000"]
)
def test_assignments_that_cannot_be_used(text):
    with pytest.raises(InputError):
        amended(None, text)


@pytest.mark.parametrize("run", range(4))
def test_the_camera_holds_every_bird_and_does_not_jitter(run):
    replay = amended(None, f"search_angle=170 run={run}").open()
    views = [fitted_view(replay, time, 80, 17) for time in range(replay.last + 1)]
    for time, view in enumerate(views):
        x, y, _ = replay.frame(time)
        assert 0 <= view.column(x).min() <= view.column(x).max() < 80
        assert 0 <= view.row(y).min() <= view.row(y).max() < 17
    # Jitter is a move that is taken back at once.
    poses = [(view.scale, view.column(0.0), view.row(0.0)) for view in views]
    assert not any(a == c != b for a, b, c in zip(poses, poses[1:], poses[2:], strict=False))


def test_sparklines():
    share = Variable("Share", format=".2f")
    assert bars(np.array([0, 1, np.nan, 7]), share) == "▁▂ ▆"
    assert bars(np.array([1, 1 - 1e-6, 1]), share) == "▄▄▄"
    assert bars(np.array([0, 1e-16]), Variable("Plain")) == "▁▁"


@pytest.mark.parametrize(
    ("width", "text"),
    [(17, "random lines 0.27"), (16, "random lines …"), (14, "random lines …"), (5, "rand…")],
)
def test_text_is_cut_with_a_mark_and_never_within_a_number(width, text):
    assert clipped("random lines 0.27", width) == text


def test_ascii_keeps_widths():
    assert to_ascii("▁█ é鳥 ╭─") == "_# e?? +-"
