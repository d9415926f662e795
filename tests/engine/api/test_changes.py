"""Parameters that change in flight."""

import json

import numpy as np
import pytest

import flocktui
from flocktui.data.sliders import turned
from flocktui.engine.models.registry import MODELS, make_model
from flocktui.engine.simulation.changes import Change, ChangingRun, why_not_in_flight
from flocktui.engine.simulation.fly import fly_run

RESTLESS = [
    {"model": "large", "search_angle": 150, "memory": 0.3},
    {"model": "migrants", "gust": 1, "delay": 3, "stamina": 60, "arena_height": 40},
    {"model": "flake"},
    {"model": "dynamic", "warm_up": 2},
]


def frames(steps, changes=None, **parameters):
    given = {"birds": 8, "run": 1, "indicators": ["compactness"]} | parameters
    return flocktui.simulate(steps=steps, changes=changes, **given)


@pytest.mark.parametrize("parameters", RESTLESS, ids=lambda parameters: parameters["model"])
def test_flying_on_gives_the_frames_of_one_long_run(parameters):
    whole, continued = frames(700, **parameters), frames(90, {700: {}}, **parameters)
    assert (whole.x[:, -1] != whole.x[:, 90]).any()
    assert np.array_equal(continued.x, whole.x)
    assert np.array_equal(continued.y, whole.y)


def test_a_change_is_the_new_model_flying_on_from_the_old_one():
    streams = flocktui.Streams(2007, 1)
    before = flocktui.LargeBirds(birds=8, steps=40).fly(streams, True)
    after = flocktui.LargeBirds(birds=8, lateral_step=1).fly_from(
        before.x[:, -1], before.y[:, -1], streams, 2000
    )
    expected, run = before.then(after), frames(2000, {40: {"lateral_step": 1}})
    assert expected.steps > 300
    assert np.array_equal(run.x[:, : expected.steps + 1], expected.x)
    assert (run.stable, run.stabilization_time) == (True, expected.results["stabilization_time"])
    assert json.loads(run.attrs["changes"]) == {"40": {"lateral_step": 1}}


def test_a_settled_flock_moves_again_and_is_measured_by_the_last_lengths():
    run = frames(2000, {1000: {"wingspan": 80}}, indicators=["tip_spacing"])
    assert 1000 < run.stabilization_time < 2000
    assert run.tip_spacing == flocktui.measure(run).tip_spacing[-1]
    assert (
        frames(2000, {1000: {"speed_change": 2}}).stabilization_time
        == frames(2000).stabilization_time
    )


def test_frames_that_are_not_kept_are_flown_again_with_the_changes():
    changes = {30: {"search_angle": 120}}
    runs = frames(100, changes, run=None, runs=3, trajectories=1, cores=2)
    assert np.array_equal(runs.x[2], frames(100, changes, run=2).x)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in MODELS if name != "scatter"])
def test_every_parameter_turns_in_flight_and_leaves_the_past(name):
    model = make_model({"model": name, "birds": 6, "steps": 60})
    run = fly_run(model, 1, 0, keep_frames=True)
    flight, turns = ChangingRun.of(run, model), 0
    for key, value in model.parameters().items():
        for way in (-1, 1):
            try:
                new = make_model(model.parameters() | {key: turned(name, key, value, way)})
            except ValueError:
                continue
            if not why_not_in_flight(model, new):
                changed = flight.changed(Change(30, new)).until(300).run(300)
                assert np.array_equal(changed.x[:, :30], run.full_track("x")[:, :30])
                assert np.isfinite(changed.x).all()
                turns += 1
    assert turns > 10


@pytest.mark.parametrize(
    ("model", "values"), [("migrants", {"delay": 9}), ("dynamic", {"reaction_delay": 1})]
)
def test_a_longer_delay_needs_no_longer_past(model, values):
    plain, changed = frames(100, model=model), frames(100, {20: values}, model=model)
    assert np.array_equal(plain.x[:, :21], changed.x[:, :21])
    assert not np.array_equal(plain.x, changed.x)
    assert np.abs(np.diff(changed.x)).max() <= 3


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({10: {"birds": 9}}, "changes at step 10: birds cannot change in flight"),
        ({10: {"arena": 900}}, "arena cannot change in flight"),
        ({10: {"search_angle": 200}}, "changes at step 10: search_angle is 200, but must be"),
        ({10: {"angle": 20}}, "'angle' is not a known key"),
        ({0: {"memory": 0.5}}, "A step in changes is 0, but must be"),
        ({"memory": 0.5}, "must be a dict from steps to parameters"),
    ],
)
def test_bad_changes(changes, words):
    with pytest.raises(ValueError, match=words):
        frames(100, changes)


def test_a_new_mass_leaves_the_watts_of_earlier_frames():
    plain, heavy = (
        flocktui.measure(frames(60, changes, model="dynamic", start="v")).watts_saved
        for changes in (None, {30: {"mass": 5}})
    )
    assert np.array_equal(heavy[:30], plain[:30])
    assert np.allclose(heavy[30:], 4 * plain[30:])


def test_only_a_new_species_sets_the_wingspan():
    @flocktui.model("pigeons")
    class Pigeons(flocktui.Dynamic):
        species: str = "pigeon"

    def wingspan(values):
        run = frames(20, {10: values}, model="pigeons", wingspan=0.5)
        return json.loads(run.parameters)["wingspan"]

    assert wingspan({"sway": 0}) == 0.5
    assert wingspan({"species": "whooper_swan"}) > 2
