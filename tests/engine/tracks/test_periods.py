"""Recordings that hold several flights."""

import datetime
import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import xarray as xr
import yaml

import flocktui
from flocktui.engine.support.inputs import InputError
from tests.engine.inference.flocks import following_a_course
from tests.engine.tracks.flights import WINGSPAN, assert_same, dated, flight
from tests.flocktui.test_commands import command
from tests.studies import store_study

DAY = 86_400
ISO = "%Y-%m-%d %H:%M:%S.%f"


def flights(*starts):
    """Flights of different flocks, which start so many seconds after 2015-06-05 10:00 UTC."""
    tables = [flight(run) for run in range(len(starts))]
    later = zip(tables, starts, strict=True)
    return pd.concat([table.assign(time=table.time + start) for table, start in later])


def season():
    return flights(0, 60 * DAY, 120 * DAY)


@pytest.mark.parametrize(
    "saved",
    [
        dated(ISO),
        dated(f"{ISO}%z", "Europe/Berlin"),
        lambda table: table.assign(time=table.time + 1.5e9),
        lambda table: table.assign(time=table.time * 1000).rename(columns={"time": "time_ms"}),
    ],
)
def test_the_refusal_lists_periods_that_each_give_their_flight(read, saved):
    with pytest.raises(InputError, match=r"span 120 days.* fly in 3 periods") as refusal:
        read(saved(season()))
    lines = re.findall("period: .*9 birds", str(refusal.value))
    assert len(lines) == 3
    for run, line in enumerate(lines):
        assert_same(read(saved(season()), **yaml.load(line, yaml.BaseLoader)), flight(run))


@pytest.mark.parametrize(
    "period",
    [
        "2015-08-04",
        datetime.date(2015, 8, 4),
        ["2015-08-01", "2015-08-04"],
        ["2015-08-04 10:00", "2015-08-04T10:00:08"],
        ["2015-08-04 10:00 UTC", "2015-08-04 10:01 UTC"],
        (pd.Timestamp("2015-08-04 09:00"), pd.Timestamp("2015-08-04 11:00")),
        [60 * DAY, 60 * DAY + 8],
    ],
    ids=str,
)
def test_ways_to_write_a_period(read, period):
    assert_same(read(dated(ISO)(season()), period=period), flight(1))


@pytest.mark.parametrize("form", [ISO, "%H:%M:%S.%f"])
def test_times_of_day_that_pass_midnight(read, form):
    table = dated(form, start="2015-06-05 23:30:00")(flights(0, 1797, 3000))
    assert_same(read(table, period=["23:55", "00:05"]), flight(1))
    assert_same(read(table, period=["00:10", "01:00"]), flight(2))


@pytest.mark.parametrize(
    ("saved", "period", "message"),
    [
        (dated(ISO), [100, 200], "No fix lies within the period. Birds fly in 3 periods"),
        (dated(ISO), [8, 0], "ends before it starts"),
        (dated(ISO), 5, "period is 5, but must be a start and an end"),
        (dated(ISO), [0, "2015-08-04"], "must be a start and an end"),
        (dated(ISO), ["10:00", "11:00"], "give the dates too"),
        (dated(ISO), ["04/08/2015 10:00", "04/08/2015 11:00"], "year first"),
        (dated(ISO), ["2015-08-04 25:00", "2015-08-04 26:00"], "must be clock times such as"),
        (dated(ISO), ["2015-08-04 12:00 CEST"] * 2, "the tracks name no zone"),
        (dated(f"{ISO}%z", "Australia/Sydney"), "2015-08-04", "name their zone"),
        (dated(f"{ISO}%z", "Europe/Berlin"), ["2015-08-04 12:00"] * 2, "name their zone"),
        (lambda table: table, "2015-08-04", "no clock times"),
    ],
)
def test_periods_that_cannot_be_used(read, saved, period, message):
    with pytest.raises(InputError, match=message):
        read(saved(season()), period=period)


@pytest.mark.parametrize("zone", ["CEST", "+02:00"])
def test_a_period_in_the_zone_of_the_tracks(read, zone):
    period = [f"2015-08-04 0:00 {zone}", f"2015-08-04 23:59:59 {zone}"]
    assert_same(read(dated(f"{ISO}%z", "Europe/Berlin")(season()), period=period), flight(1))


@pytest.mark.parametrize("period", [[0, 3], ["10:00:00", "10:00:03"]])
def test_a_period_does_not_count_from_a_fix_whose_clock_was_not_set(read, period):
    table = dated(ISO)(flight())
    clean = read(table, period=period)
    stray = table.iloc[[3]].assign(time="1970-01-01 00:00:00")
    xr.testing.assert_equal(read(pd.concat([stray, table]), period=period), clean)


def test_a_fix_whose_clock_was_not_set(read):
    table = dated(ISO)(flight())
    table.loc[3, "time"] = "1970-01-01 00:00:00"
    tracks = read(table)
    assert "1 fix, on line 5 of geese.csv: its time is over a day from" in tracks.notes
    assert tracks.time[-1] == 8


def test_memory_follows_the_fixes_and_not_the_pause(read):
    table = flights(0, 3 * DAY)
    flocktui.measure(read(flight()))  # so that all is imported
    tracemalloc.start()
    tracks = read(table)
    measured = flocktui.measure(tracks)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6
    second = tracks.sel(time=slice(3 * DAY, None))
    np.testing.assert_allclose(second.x, read(flight(1)).x, atol=1e-6)
    assert (measured.formation != "").sum() == 2 * 41
    xr.testing.assert_allclose(flocktui.read_tracks(tracks, wingspan=WINGSPAN), tracks)


def test_delays_are_measured_around_a_pause(read):
    days = [following_a_course(seed, [0.3, 0]) for seed in range(2)]
    table = pd.concat([days[0], days[1].assign(time=days[1].time + DAY)])
    delay = flocktui.measure(read(table), indicators=["turn_delay"]).turn_delay
    assert delay[0, 1] == pytest.approx(0.3, abs=0.01)


@pytest.mark.slow
def test_times_after_a_pause_in_a_study_and_in_commands(tmp_path):
    flights(0, DAY).to_csv(tmp_path / "geese.csv", index=False)
    study = f"""
        tracks: {{geese: {{files: geese.csv, wingspan: 1.4}}}}
        sweeps: {{on: {{start: {{tracks: geese, time: {DAY + 2}}}, runs: 1, steps: 1}}}}
    """
    folder, _ = store_study(tmp_path / "results", study)
    geese = flocktui.load(folder, tracks="geese")
    by_hand = flocktui.simulate(start=geese.sel(time=DAY + 2), steps=1, run=0)
    np.testing.assert_array_equal(flocktui.load(folder, model="large", run=0).x, by_hand.x)
    assert "86402.0 of 86408.0 s" in command("show", folder, "--tracks", "geese", "--time", DAY + 2)
    in_the_pause = command("show", folder, "--tracks", "geese", "--time", 3000, status=1)
    assert "no bird has a fix from" in in_the_pause
    still = command("animate", folder, "--tracks", "geese", "--time", 2, "-o", tmp_path / "a.png")
    assert still.endswith("run 0, 2.0 s.\n")
    shown = command("show", tmp_path / "geese.csv", "--wingspan", 1.4, "--period", "[86400, 86404]")
    assert "of 4.0 s" in shown
