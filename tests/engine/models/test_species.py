"""A species sets sizes and speeds, for the model and for tracks, and gives the watts saved."""

import numpy as np
import pytest

import flocktui
from flocktui.data.assignments import amended
from flocktui.engine.support.inputs import InputError
from tests.engine.indicators.planted import as_tracks, planted_v, table_of
from tests.studies import store_study


def sizes(model):
    return model.wingspan, model.mass, model.airspeed


def test_a_species_sets_what_is_not_given():
    assert sizes(flocktui.Dynamic(species="Greylag_Goose")) == (1.55, 3.326, 17.1)
    assert sizes(flocktui.Dynamic(species="greylag_goose", mass=3)) == (1.55, 3, 17.1)
    pelican = flocktui.Dynamic(species="great_white_pelican", sensing_noise="0.1 wingspans")
    assert pelican.sensing_noise == pytest.approx(0.291)


def test_another_species_in_the_player_brings_its_own_sizes():
    goose = amended(None, "model=dynamic species=greylag_goose birds=7")
    pigeon = amended(goose, "species=pigeon").setup.parameters
    assert (pigeon["wingspan"], pigeon["mass"], pigeon["birds"]) == (0.7, 0.45, 7)


@pytest.mark.parametrize("window", [1, 50])
def test_the_watts_are_the_drag_saved_times_a_lone_birds_induced_power(window):
    runs = flocktui.simulate(model="dynamic", species="greylag_goose", runs=3, window=window)
    power = 2.4 * (3.326 * 9.81) ** 2 / (np.pi * 1.225 * 17.1 * 1.55**2)
    assert power == pytest.approx(16.2, abs=0.05)
    assert runs.watts_saved.values == pytest.approx(power * runs.drag_saving.values)
    assert (runs.watts_saved > 5).all()


def test_tracks_take_their_wingspan_from_a_species_and_then_have_watts():
    positions = planted_v(np.random.default_rng(1), 3)
    geese = flocktui.read_tracks(table_of(positions), species="greylag_goose")
    named, sized = (
        flocktui.measure(flight, window="all")
        for flight in (geese, as_tracks(positions, wingspan=1.55))
    )
    assert named.drag_saving == sized.drag_saving
    assert named.watts_saved == pytest.approx(16.16 * named.drag_saving.item(), rel=0.001)
    assert sized.watts_saved.isnull()
    smaller = flocktui.read_tracks(table_of(positions), species="greylag_goose", wingspan=1.4)
    assert smaller.induced_power[0] == pytest.approx(16.16 * (1.55 / 1.4) ** 2, rel=0.001)


def test_tracks_with_a_mass_or_a_wind_have_the_watts_of_their_own_speed():
    positions = planted_v(np.random.default_rng(1), 3, sway=0, wander=0)
    stork = as_tracks(positions, wingspan=2, mass=3.5)
    assert stork.induced_power[0] == pytest.approx(
        2.4 * (3.5 * 9.81) ** 2 / (np.pi * 1.225 * 17 * 4)
    )
    assert "3.5 kg at 17.0 m/s" in stork.notes
    assert "at 20.0 m/s" in as_tracks(positions, species="greylag_goose", wind=[0, -3]).notes


def test_a_subclass_may_set_its_species_but_has_no_turn():
    class Pelicans(flocktui.Dynamic):
        species: str = "great_white_pelican"

    class Turning(flocktui.Dynamic):
        def turn(self, bird, rng):
            return flocktui.Move(1)

    assert sizes(Pelicans()) == (2.91, 8.504, 15.6)
    with pytest.raises(ValueError, match="takes no turns"):
        Turning()


def test_a_stored_cell_is_found_by_its_species(tmp_path):
    study = "runs: 2\nsweeps: {a: {model: dynamic, steps: 5, species: [pigeon, greylag_goose]}}"
    folder, _ = store_study(tmp_path / "results", study)
    assert flocktui.load(folder, species="pigeon").induced_power.mean() < 2


def test_an_unknown_species_of_tracks_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match=r"species is 'goose', but .*greylag_goose.*wingspan"):
        flocktui.read_tracks("geese.csv", species="goose")
