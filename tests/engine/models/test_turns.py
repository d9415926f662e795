"""The worked turns of docs/model.md. The bird whose turn it is stands at (0, 0)."""

import numpy as np
import pytest

from flocktui.engine.models.registry import make_model
from flocktui.engine.models.thesis.explain import explain_turn
from flocktui.engine.models.thesis.rules import Rule
from flocktui.engine.simulation.fly import fly_run


def turn(others, previous=0, **parameters):
    x, y = np.array([(0, 0), *others], float).T
    return explain_turn(make_model(parameters).geometry, x, y, 0, previous)


@pytest.mark.parametrize(
    ("parameters", "others", "rule", "move"),
    [
        ({}, [(200, 300)], Rule.APPROACH, (3, 3)),
        ({}, [(40, 300)], Rule.APPROACH, (0, 3)),
        ({"search_angle": 170}, [(400, 20)], Rule.LEAD, (0, 0)),
        ({}, [(10, 40)], Rule.SLIDE, (-3, 0)),
        ({}, [(44, 40)], Rule.SLIDE, (-1, 0)),
        ({}, [(45, 40)], Rule.ON_STATION, (0, 0)),
        ({}, [(70, 40)], Rule.SLIDE, (3, 0)),
        ({}, [(45, 40), (0, 80)], Rule.SLIDE, (-3, 0)),
        ({}, [(10, 40), (-51, -4)], Rule.BLOCKED, (-3, 0)),
        ({"model": "small"}, [(70, 40)], Rule.CLEAR_VIEW, (0, 0)),
        ({"model": "small"}, [(34, 40)], Rule.SLIDE, (-1, 0)),
    ],
)
def test_worked_turn(parameters, others, rule, move):
    found = turn(others, **parameters)
    assert (found.rule, found.move) == (rule, move)


def test_the_edge_of_a_right_angled_sector_is_seen():
    assert turn([(200, 200)], search_angle=90).sees == (1,)
    assert turn([(200.001, 200)], search_angle=90).sees == ()


def test_memory_smooths_a_slide_until_the_bird_is_nearly_there():
    assert turn([(10, 40)], previous=1, memory=0.5).move == (-1, 0)
    assert turn([(45 - 1 / 64, 40)], previous=1, memory=0.5).move == (-1 / 64, 0)


def test_only_the_thesis_rule_looks_past_a_hidden_gap():
    others = [(0, 10), (30, 200), (-40, 300)]
    assert [gap.hidden_by for gap in turn(others).gaps] == [1, 1]
    assert turn(others).rule == Rule.NO_STATION
    others = [(20, 40), (-5, 300)]
    assert [gap.hidden_by for gap in turn(others).gaps] == [1, None]
    assert turn(others).station == 65
    assert turn(others, gap_choice="nearest").rule == Rule.NO_STATION


def test_an_explanation_names_the_birds_involved():
    blocked = turn([(10, 40), (-51, -4)])
    assert (blocked.sees, blocked.in_regions_of, blocked.blocked_by) == ((1,), (1,), 2)
    assert blocked.station == -35
    assert [gap.opening for gap in blocked.gaps] == [(-55, -15), (35, 75)]
    assert turn([(200, 300), (-100, 200)]).approaches == 2


def test_the_explanation_is_what_the_kernel_does():
    for across in (-150, -7, 20, 61):
        model = make_model({"start": {"x": [across, 0], "y": [-200, 0]}})
        x, y = fly_run(model, 1, 0, keep_frames=True).tracks.values()
        for t in range(x.shape[1] - 1):
            moved = (x[0, t + 1] - x[0, t], y[0, t + 1] - y[0, t])
            assert explain_turn(model.geometry, x[:, t], y[:, t], 0).move == moved
