"""Migrants with a `turn` in Python, and the wake as any `turn` feels it."""

import copy

import numpy as np
import pytest

import flocktui
from flocktui.engine.models.flight import Streams
from flocktui.engine.support.inputs import InputError
from tests.engine.cases import odd_migrants, odd_model
from tests.reference import migrants


def with_turn(model, turn, **attributes):
    """The same birds, of a subclass with this `turn`, which gets the built-in turn last."""
    base = type(model)
    own = {"turn": lambda self, bird, rng: turn(bird, lambda: base.turn(self, bird, rng))}
    return type("Own", (base,), {**own, **attributes, "title": "Own", "__module__": __name__})(
        **model.parameters()
    )


def unchanged(bird, rules):
    return rules()


def flown(model, seed=1):
    return model.fly(Streams(seed, 0), keep_frames=True)


def assert_same_tracks(ours, theirs):
    assert ours.every_track().keys() == theirs.every_track().keys()
    for name, track in theirs.every_track().items():
        assert np.array_equal(ours.every_track()[name], track, equal_nan=True), name


def test_an_unchanged_turn_gives_exactly_the_migrants_flights_and_accounts():
    for seed in range(200):
        model = odd_migrants(seed)
        ours, theirs = flown(with_turn(model, unchanged), seed), flown(model, seed)
        assert_same_tracks(ours, theirs)
        accounts = {name: own for name, own in theirs.results.items() if "stab" not in name}
        np.testing.assert_equal(dict(ours.results), accounts)


def test_migrants_that_settle_take_no_more_turns_and_keep_their_accounts():
    stable, turns = 0, []
    for seed in range(60):
        model = odd_migrants(seed, steps=300).model_copy(update={"gust": 0, "stamina": None})
        turns.clear()
        own = with_turn(model, lambda bird, rules: turns.append(bird.step) or rules(), settles=True)
        ours, theirs = flown(own, seed), flown(model, seed)
        assert_same_tracks(ours, theirs)
        if theirs.results["stabilization_time"] < 200:
            np.testing.assert_equal(dict(ours.results), dict(theirs.results))
            assert (max(turns) < 300) == ours.results["stable"]
            stable += ours.results["stable"]
    assert stable > 20


def test_a_flight_in_two_parts_goes_on_with_each_birds_state():
    def counting(bird, rules):
        bird.state["turns"] = bird.state.get("turns", 0) + 1
        return rules()

    model = with_turn(flocktui.Migrants(birds=6, steps=90, gust=1, stamina=20, delay=2), counting)
    streams = Streams(1, 0)
    first = model.model_copy(update={"steps": 40}).fly(streams, True)
    second = model.fly_from(first.x[:, -1], first.y[:, -1], streams, 50)
    whole = flown(model)
    assert_same_tracks(first.then(second), whole)
    assert 0 < whole.tracks["turns"][:, -1].min() < 90, "a bird that drops back is not asked"


class _Watched(migrants.Flock):
    """The plain reference, which notes what each bird should be told in each turn."""

    notes = None

    def turn(self, i, visible):
        if not i.dropping:
            others = [j for j in visible if j.number != i.number and not j.dropping]
            seen = sorted((j for j in others if self.sees(i, j)), key=lambda j: (j.x, j.number))
            self.notes.append(
                (i.number, [j.number for j in seen], [self.after(i, move) for move in MOVES])
            )
        return super().turn(i, visible)

    def after(self, i, move):
        moved, birds = copy.copy(i), self.birds
        moved.x, moved.y, moved.z = i.x + move[0], i.y + move[1], i.z + move[2]
        self.birds = [j for j in birds if j is not i]
        power, self.birds = self.power(moved), birds
        return power


MOVES = (0, 0, 0), (3, 0, 0), (-40, 7.5, 0), (1, -600, 0), (0, 0, 4)


def test_power_and_sight_are_those_of_the_plain_reference(monkeypatch):
    monkeypatch.setattr(migrants, "Flock", _Watched)
    notes = []

    def noting(bird, rules):
        assert bird.power == bird.power_at(0, 0)
        assert bird.rule != "on_station" or bird.station == bird.x
        notes.append((bird.number, list(bird.seen), [bird.power_at(*move) for move in MOVES]))
        return rules()

    for seed in range(40):
        model = odd_migrants(seed, 4, 6)
        model = model.model_copy(
            update={"update": "sequential"} if model.update == "simultaneous" else {}
        )
        notes.clear()
        monkeypatch.setattr(_Watched, "notes", [])
        migrants.fly(model.parameters(), seed, 0)
        flown(with_turn(model, noting), seed)
        assert [one[:2] for one in notes] == [one[:2] for one in _Watched.notes]
        np.testing.assert_allclose(
            [one[2] for one in notes], [one[2] for one in _Watched.notes], atol=1e-5
        )


def test_the_thesis_birds_feel_what_migrants_do_at_the_default_induced_share():
    def felt(model, seed):
        notes = []
        flown(
            with_turn(
                model,
                lambda bird, rules: (
                    notes.append(
                        (bird.power, bird.power_at(2, -1), bird.seen, bird.station, bird.rule)
                    )
                    or rules()
                ),
            ),
            seed,
        )
        return notes

    for seed in range(25):
        model = odd_model(seed, steps=10)
        kind = flocktui.Migrants if model.model == "large" else flocktui.SmallMigrants
        assert felt(model, seed) == felt(kind(**model.parameters(), induced_share=0.33), seed)


def test_birds_that_act_at_once_feel_the_wakes_of_the_steps_start():
    def noting(bird, rules):
        bird.state["felt"] = bird.power
        return rules()

    model = flocktui.Migrants(birds=6, arena=150, steps=20, update="simultaneous")
    tracks = flown(with_turn(model, noting)).tracks
    np.testing.assert_allclose(tracks["felt"][:, 1:], tracks["power"][:, :-1], atol=1e-12)


def test_a_migrants_flock_is_as_old_as_its_view():
    def noting(bird, rules):
        bird.state["leader_at"] = bird.flock.x[0]
        return flocktui.Move(1)

    model = flocktui.Migrants(start={"x": [0, 0], "y": [99, 0]}, steps=5, delay=2)
    assert flown(with_turn(model, noting)).tracks["leader_at"][1, 1:].tolist() == [0, 0, 0, 1, 2]


def test_a_move_in_height_is_refused_in_a_plane():
    for model in (flocktui.Migrants(birds=2), flocktui.LargeBirds(birds=2)):
        with pytest.raises(InputError, match="turn gave a dz, but these birds fly in a plane"):
            flown(with_turn(model, lambda bird, rules: flocktui.Move3D(dz=1)))


@pytest.mark.slow
def test_the_wake_is_the_references_for_numbers_arrays_and_kernels():
    @flocktui.kernel
    def in_a_kernel(across, above):
        return (
            flocktui.interference(across, above),
            flocktui.interference(1),
            flocktui.interference(across[0]),
        )

    across, above = np.array([[0, -0.4, 0.9, 1, 2.5, 7]]), np.array([[0], [-0.3]])
    expected = [[migrants.sigma(abs(s), abs(h)) for s in across[0]] for h in above[:, 0]]
    arrays, number, level = in_a_kernel(across, above)
    for found in (flocktui.interference(across, above), arrays):
        np.testing.assert_allclose(found, expected, atol=1e-7)
    assert number == flocktui.interference(1) == level[3]
    assert np.isnan(flocktui.interference(np.nan))
