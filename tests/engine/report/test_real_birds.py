"""The report on flights whose answers are planted."""

import html
import re

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import flocktui
from flocktui.engine.api.read_tracks import observed_run
from flocktui.engine.core.space import Space
from flocktui.engine.indicators.delays import turn_delay
from flocktui.engine.indicators.frames import Frames
from flocktui.engine.indicators.measuring import measure_frames
from flocktui.engine.indicators.registry import select_indicators
from flocktui.engine.inference.means import ARM_INDICATORS, FlightMeans, arms_of, turn_order
from flocktui.engine.inference.neighbours import BIN, neighbour_density
from flocktui.engine.inference.null_models import NullModel
from flocktui.engine.report.real_birds import sentences
from flocktui.engine.report.real_birds.analysis import RealBirds
from flocktui.engine.store.results import Results
from tests.engine.inference.flocks import (
    as_run,
    following_a_course,
    loose_v,
    wander,
    wanderers,
)
from tests.engine.tracks.flights import in_degrees
from tests.studies import store_study


def flown(run):
    """A table of the run's flock flying north at 15 m/s."""
    run = run.drop_vars("heading", errors="ignore").assign(y=run.y + 15 * run.time)
    return run.to_dataframe().reset_index()


def report(tmp_path, others="", **tables):
    for name, table in tables.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    tracks = ", ".join(f"{name}: {{files: {name}.csv, wingspan: 1, scale: 1}}" for name in tables)
    folder, _ = store_study(tmp_path / "results", f"tracks: {{{tracks}}}\n{others}", report=True)
    page = (folder / "report.html").read_text(encoding="utf-8")
    return folder, html.unescape(re.sub(r"(?s)<svg.*?</svg>|<[^>]*>", "", page))


def test_a_v_beside_simulated_birds(tmp_path):
    run = loose_v(0, seconds=30, memory=0.5)
    table = flown(run.assign(x=run.x * np.where(run.x < 0, 0.8, 1)))
    folder, text = report(
        tmp_path,
        "runs: 5\nsweeps: {model: {birds: 9}}",
        geese=table.replace({"bird": {1: "<b>$1$"}}),
    )
    assert "So the birds save more than scrambled ones would." in text
    assert re.search(r"A bird is 0.7\d wingspans \(.*?\) to the side .* left arm, and 0.9\d", text)
    assert "assume still air. A crosswind of 1 m/s would turn the headings by 3.8°" in text
    assert "No pair has a turn delay" in text
    assert "Simulated: Large birds" in text
    assert "<b>$1$" not in (folder / "report.html").read_text(encoding="utf-8")

    geese = flocktui.load(folder, tracks="geese")
    found = xr.load_dataset(folder / "analyses/real-birds.nc").drag_saving.sel(flock="geese")
    by_hand = flocktui.null_test(geese, indicators=["drag_saving"]).iloc[0]
    assert [found.sel(statistic=f"rotation_{key}") for key in by_hand.index] == list(by_hand)
    mean = flocktui.flight_means(geese).loc["drag_saving"]
    assert list(found[:3]) == [mean["mean"], mean.low, mean.high]
    assert geese.time_behind.dims == geese.turn_delay.dims == ("bird", "other")
    assert "turn_delay" not in flocktui.load(folder, birds=9)


def test_birds_that_never_seek_upwash_are_not_said_to(tmp_path):
    run = flocktui.simulate(
        model="small_migrants", birds=15, steps=800, gust=0.3, region_depth=82, run=0
    ).isel(time=slice(-30, None))
    table = flown(as_run(x=run.x.values / 50, y=run.y.values / 50))
    _, text = report(tmp_path, "indicators: [drag_saving]", view=table)
    assert "So the birds save more than scrambled ones would." in text
    assert "does not tell whether they seek upwash or a clear view" in text
    assert not re.search("hypothes|no evidence", text)


@pytest.mark.parametrize(
    ("saved", "beyond_chance", "p", "words"),
    [
        (0.3, 0.2, 0.2, "cannot be told from chance"),
        (0.1, -0.2, 0.01, "worse than scrambled"),
        (-0.1, 0.2, 0.01, "save nothing, but lose less"),
        (0.3, np.nan, np.nan, "not tested"),
    ],
)
def test_the_verdict_on_the_saving_without_an_effect_and_with_the_opposite(
    saved, beyond_chance, p, words
):
    assert words in sentences._verdict(saved, beyond_chance, p)


@pytest.mark.slow
@pytest.mark.parametrize("are_degrees", [False, True])
def test_flights_that_share_fixes_count_once(tmp_path, are_degrees):
    for seed in range(2):
        table = flown(loose_v(seed, birds=5, seconds=6)).round(3)
        table = in_degrees(table, 8, 47).round(8) if are_degrees else table
        table.to_csv(tmp_path / f"day{seed}.csv", index=False)
    table.query("bird > 0").replace({"bird": {1: 7}}).to_csv(tmp_path / "copy.csv", index=False)
    table[table.time.round(6) % 1 == 0].to_csv(tmp_path / "thinned.csv", index=False)
    tracks = {
        "first": "files: day0.csv",
        "east": "files: day0.csv, wind: [1, 0]",
        "early": "files: day0.csv, period: [1, 3]",
        "scaled": "files: day0.csv" + ("" if are_degrees else ", scale: 1.1, y_down: true"),
        "second": "files: day1.csv",
        "copy": "files: copy.csv",
        "thinned": "files: thinned.csv",
    }

    def answer(*names):
        listed = ", ".join(f"{name}: {{{tracks[name]}, wingspan: 1}}" for name in names)
        study = f"indicators: [drag_saving]\ntracks: {{{listed}}}"
        folder, _ = store_study(tmp_path / "results", study)
        return " ".join(RealBirds(Results.open(folder)).section().answer)

    assert "each of the 2 as one observation" in (text := answer(*tracks))
    assert "leaves out east, early, scaled, copy and thinned" in text
    assert "as one observation" not in answer("first", "east")


@pytest.mark.slow
def test_flights_together_and_heights_that_are_metres_off(tmp_path):
    tables = {f"day{seed}": flown(wanderers(seed, 6, 60 * (1 + seed))) for seed in range(3)}
    tables["day0"]["z"] = tables["day0"].bird * 0.7 + 20 * (tables["day0"].bird == 5)
    folder, text = report(tmp_path, **tables)
    assert "All flights, from above, with each of the 3 as one observation" in text
    assert "So the birds save more" not in text
    assert "5 is 22 m above the flock" in text
    assert re.search(r"With their heights, birds follow another \d+ times", text)
    each = [flocktui.load(folder, tracks=name).depth.item() for name in tables]
    pooled = pd.read_csv(folder / "tables/flights.csv", index_col=0).Mean["Depth (wingspans)"]
    margin = 4.303 * np.std(each, ddof=1) / np.sqrt(3)
    assert pooled == "{:.2f} ({:.2f} to {:.2f})".format(
        *np.mean(each) + margin * np.array([0, -1, 1])
    )


@pytest.mark.slow
def test_the_order_of_turning(tmp_path):
    folder, text = report(tmp_path, winding=following_a_course(0, [0, 0.5, 0.2]))
    delays = re.search(r"1 turns first. Mean delays.* from \+(\S+) .* for 1 to −(\S+) ", text)
    assert list(map(float, delays.groups())) == pytest.approx([0.40, 0.35], abs=0.005)
    assert list(pd.read_csv(folder / "tables/turns-winding.csv").Bird) == [1, 2, 0]


@pytest.mark.slow
@pytest.mark.parametrize("others", ["", "indicators: [compactness]"])
def test_flights_with_little_to_tell(tmp_path, others):
    table = flown(loose_v(0, birds=3, seconds=3))
    apart = table.assign(x=table.x * 100)
    in_turn = table.assign(time=table.time + 10 * table.bird)
    _, text = report(tmp_path, others, apart=apart, in_turn=in_turn, one=table.query("bird == 0"))
    assert "in_turn: no two birds are in the air at once" in text
    assert "nan" not in text.replace("Provenance", "")


def frames_of(run):
    return Frames({axis: run[axis].values.T for axis in "xy"}, Space.of_real_birds(1))


@pytest.mark.parametrize("growth", [0, 0.01])
def test_spacing_that_varies_more_toward_the_rear(growth):
    def verdict(seed):
        place = np.arange(7)[:, None]
        sideways = 0.9 + (0.05 + growth * place) * wander(np.random.default_rng(seed), (7, 600), 1)
        frames = frames_of(as_run(x=sideways.cumsum(axis=0), y=-1.3 * place + 0 * sideways))
        values = measure_frames(frames, select_indicators(ARM_INDICATORS))
        found = arms_of(frames, values, FlightMeans(frames)).across.growth
        return found.low <= growth * np.sqrt(2 / np.pi) <= found.high, found.low > 0

    covers, is_found = np.mean(list(map(verdict, range(40))), axis=0)
    assert covers >= 0.85
    assert is_found > 0.9 if growth else is_found <= 0.1


def test_the_map_of_neighbours_counts_each_mate_where_it_is():
    frames = frames_of(as_run(x=np.array([[0.0], [1], [9]]), y=np.array([[0.0], [4], [0]])))
    counts = neighbour_density(NullModel(frames).observed) * BIN**2 * 3
    assert np.argwhere(counts).tolist() == [[5, 20], [45, 30]]
    assert counts.sum() == pytest.approx(2)


@pytest.mark.slow
def test_the_intervals_of_mean_delays_cover():
    covered = []
    for seed in range(100):
        run = observed_run(following_a_course(seed, [0.3, 0, -0.3], noise=0.1), {"wingspan": 5})
        order = turn_order(run, turn_delay(run))
        covered += (order[bird].low <= 0.45 * (1 - bird) <= order[bird].high for bird in range(3))
    assert 0.9 <= np.mean(covered) <= 0.995
