"""Every bird can be seen, however small the screen."""

import numpy as np
import pytest
from scipy.ndimage import label

from flocktui.data.assignments import amended
from flocktui.render.scene import Layers, Scene, fitted_view

DOTS = [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 1), (3, 0), (3, 1)]


def picture(text, size, **layers):
    replay = amended(None, text).open().prepare()
    view = fitted_view(replay, replay.last, *size)
    return Scene(replay, replay.last, view).draw(Layers(**layers)).lines()


def echelon(birds, across, depth):
    x, y = (np.arange(birds) * gap for gap in (across, -depth))
    return f"steps=1 lateral_step=0.001 start={{x: {x.tolist()}, y: {y.tolist()}}}"


def test_each_bird_of_a_shallow_line_has_a_shape_of_its_own():
    dots = np.zeros((16 * 4, 80 * 2), bool)
    lines = picture(echelon(40, 45, 10), (80, 16))
    for row, line in enumerate(lines):
        for column, letter in enumerate(line):
            for bit, (down, across) in enumerate(DOTS if letter >= "\u2800" else ()):
                dots[4 * row + down, 2 * column + across] = ord(letter) >> bit & 1
    assert label(dots, np.ones((3, 3)))[1] + "".join(lines).count("A") == 40


@pytest.mark.parametrize("birds", [25, 60])
def test_in_ascii_the_characters_count_every_bird(birds):
    text = "".join(picture(f"birds={birds} steps=5000", (40, 12), is_ascii=True)).replace(" ", "")
    assert set(text) <= set("Ao23456789")
    counted = sum(int(letter) if letter.isdigit() else 1 for letter in text)
    assert birds - 3 <= counted <= birds  # the leader's letter may hide its neighbours


def test_birds_that_are_apart_keep_their_wings():
    assert "".join(picture(echelon(5, 45, 45), (80, 16))).count("-o-") == 4
