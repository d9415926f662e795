"""A flaw in a few fixes costs those fixes, and the notes say so."""

import re

import numpy as np
import pandas as pd
import pytest

import flocktui
from flocktui.engine.support.inputs import InputError
from tests.engine.tracks.flights import WINGSPAN, csv, dated, flight, in_degrees, wide
from tests.engine.tracks.test_containers import as_movement


def assert_near(tracks, table, metres=0.1):
    """The places of the birds from one another, wherever the flawed tracks have them."""
    clean = flocktui.read_tracks(table, wingspan=WINGSPAN)
    for axis in "xy":
        ours, theirs = (one[axis] - one[axis].sel(bird="b8") for one in (tracks, clean))
        assert abs(ours - theirs).max() < metres
    assert abs(np.exp(1j * tracks.heading) - np.exp(1j * clean.heading)).max() < 0.01


@pytest.mark.parametrize(
    "rows",
    [
        [20],
        [0],
        [40],
        [1],
        [39],
        [20, 21],
        [10, 11, 12, 13, 14],
        [0, 1, 2],
        [20, 22],
        [10, 14],
        [0, 3],
    ],
    ids=str,
)
@pytest.mark.parametrize("fault", ["jump", "scatter", "height", "zero"])
def test_stray_fixes_are_left_out(read, rows, fault):
    clean = in_degrees(flight(), 8, 47).assign(z=100.0)
    table = clean.copy()
    if fault == "zero":
        table.loc[rows, ["lon", "lat"]] = 0
    else:
        sizes = {"jump": 0.002, "scatter": 0.002 * (-1) ** np.arange(len(rows)), "height": 14_000}
        table.loc[rows, "z" if fault == "height" else "lat"] += sizes[fault]
    tracks = read(table)
    assert_near(tracks, clean)
    assert tracks.z.max() == 100
    counted = "1 fix, " if len(rows) == 1 else "fixes, the first "
    assert f"{counted}on line {rows[0] + 2} of geese.csv: too far" in tracks.notes
    # A lone fix between two strays can be neither reached nor left, and so it goes too.
    assert f"Left out {len(rows) + (rows == [20, 22])} fix" in tracks.notes


def test_a_burst_that_is_most_of_a_short_track(read):
    table = flight(seconds=8, rate=1)
    table.loc[2:6, "x"] += 5000
    assert "Left out 5 fixes, the first on line 4" in read(table).notes


def test_a_stray_after_a_long_gap_is_judged_as_a_first_fix(read):
    table = flight(seconds=100).query("time < 5 or time > 95").reset_index(drop=True)
    table.loc[25, "x"] += 300
    assert "Left out 1 fix, on line 27" in read(table).notes


def test_no_bird_flies_along_a_jump_that_lasts(read):
    table = flight()
    table.loc[20:40, "x"] += 500
    tracks = read(table)
    assert "Left out" not in tracks.notes
    assert list(tracks.time[tracks.x.sel(bird="b0").isnull()]) == pytest.approx([3.8, 4])


def test_noise_alone_loses_no_fix(read):
    table = flight(seconds=60)
    table[["x", "y"]] += np.random.default_rng(0).normal(0, 0.5, (len(table), 2))
    assert "Left out" not in read(table).notes


def test_movebanks_marks(read):
    clean = in_degrees(flight(), 8, 47)
    marks = dict.fromkeys(["import-marked-outlier", "manually-marked-outlier"], "")
    table = clean.assign(**marks, **{"manually-marked-valid": ""})
    table.loc[[5, 9], "lat"] += 2e-5
    table.loc[[5, 12], "import-marked-outlier"] = table.loc[9, "manually-marked-outlier"] = "TRUE"
    table.loc[12, "manually-marked-valid"] = "true"
    table = pd.concat([table, table.head(3).assign(bird="", time=-9000)])
    tracks = read(table.rename(columns={"bird": "individual-local-identifier"}))
    assert_near(tracks, clean)
    assert "2 fixes, the first on line 7 of geese.csv: marked as an outlier" in tracks.notes
    assert "3 fixes, the first on line 371 of geese.csv: the tag was on no bird" in tracks.notes


def test_a_time_written_twice_keeps_its_first_fix(read):
    table = flight()
    tracks = read(pd.concat([table, table[5:7].assign(x=lambda rows: rows.x + 4.9)]))
    assert_near(tracks, table, 1e-9)
    assert "2 fixes, the first on line 371 of geese.csv: the time of an earlier" in tracks.notes
    with pytest.raises(InputError, match=r"line 371: .* two places at one time, 5\.1 m apart"):
        read(pd.concat([table, table[5:9].assign(x=lambda rows: rows.x + 5.1)]))


@pytest.mark.parametrize("is_first", [False, True])
def test_a_bird_in_two_places_once_loses_both_fixes(read, is_first):
    table = flight()
    parts = [table, table[5:6].assign(x=lambda rows: rows.x + 8)]
    tracks = read(pd.concat(parts[::-1] if is_first else parts))
    assert_near(tracks, table, 0.01)
    assert re.search("Left out 2 fixes.*: the bird is in two places at that time", tracks.notes)


@pytest.mark.parametrize("row", [0, 50])
@pytest.mark.parametrize("time_format", [None, "%Y-%m-%d %H:%M:%S.%f"])
@pytest.mark.parametrize(
    "text", ["2015-06-05 10:61:00.0", "2015-02-30 10:00:00.0", "9999-06-05 10:00:00.0", "error"]
)
def test_an_impossible_time_costs_its_row(read, row, time_format, text):
    table = dated("%Y-%m-%d %H:%M:%S.%f")(flight())
    table.loc[row, "time"] = text
    tracks = read(table, time_format=time_format)
    assert_near(tracks, flight(), 0.01)
    assert f"1 fix, on line {row + 2} of geese.csv: its time is impossible" in tracks.notes


def test_an_impossible_latitude_costs_its_row(read):
    table = in_degrees(flight(), 8, 47)
    tracks = read(table.assign(lat=table.lat.mask(table.index == 7, 999)))
    assert_near(tracks, table)
    assert "1 fix, on line 9 of geese.csv: lat is beyond 90°" in tracks.notes


def test_a_second_with_a_fix_too_many_is_left_out(read):
    table = flight().query("time < 8")
    stamped = dated("%H:%M:%S")(table)
    stamped.loc[12, "time"] = "10:00:05"
    tracks = read(stamped, rate=5)
    assert_near(tracks, table)
    assert "6 fixes, the first on line 14 of geese.csv: in a second with a fix too" in tracks.notes


def test_an_infinite_value_and_files_without_rows(tmp_path):
    table = flight()
    for bird, own in table.replace(table.x[3], np.inf).groupby("bird"):
        own.drop(columns="bird").to_csv(tmp_path / f"{bird}.csv.gz", index=False)
    (tmp_path / "lost.csv").write_text("time,x,y\n")
    (tmp_path / "void.csv").write_text("")
    tracks = flocktui.read_tracks(tmp_path / "*", wingspan=WINGSPAN)
    assert_near(tracks, table)
    assert "Left out for having no rows: lost.csv, void.csv." in tracks.notes
    assert "1 fix, on line 5 of b0.csv.gz: an infinite value" in tracks.notes
    assert str(tmp_path) not in tracks.notes


def test_each_loggers_gaps_are_judged_by_its_own_rate(read):
    table = flight(rate=10)
    tracks = read(table[(table.bird > "b3") | (table.time % 1 == 0)])
    assert tracks.x.notnull().all()
    assert_near(tracks, table)
    assert "1 s apart as a rule: b0, b1, b2, b3." in tracks.notes


def test_headings_are_through_the_air(read):
    still = flight()
    blown = still.assign(x=still.x + 5 * still.time, y=still.y - 2 * still.time)
    assert_near(read(blown, wind=[5, -2]), still, 1e-6)
    with pytest.raises(InputError, match="wind is 5, but must be the air's speed"):
        read(blown, wind=5)


def test_wind_is_east_and_north_at_the_bird(read):
    still = flight()
    blown = still.assign(x=still.x + 10 * still.time)
    legs = [
        in_degrees(blown, lon, 60).assign(time=blown.time + 30_000 * leg)
        for leg, lon in enumerate([0, 9, 18])
    ]
    tracks = read(pd.concat(legs), wind=[10, 0])
    measured = flocktui.measure(tracks, indicators=["across"]).across.dropna("time", how="all")
    expected = flocktui.measure(read(still), indicators=["across"]).across
    np.testing.assert_allclose(measured, np.tile(expected, (3, 1)), atol=0.01)
    assert (
        abs(flocktui.read_tracks(tracks, wingspan=WINGSPAN).heading - tracks.heading).max() < 1e-6
    )


FOLLOWED = {
    "pixels": (
        lambda table: table.assign(x=table.x * 5, y=1080 - table.y * 5),
        "median speed is 90 m/s.* set scale.* y_down: true",
        {"scale": 0.2, "y_down": True},
    ),
    "frames": (
        lambda table: table.assign(time=table.time * 5).rename(columns={"time": "frame_idx"}),
        "Set rate",
        {"rate": 5},
    ),
    "HHMMSS": (
        dated("%H%M%S.%f", start="2015-06-05 01:14:57"),
        r'line 17: time steps from 11459.8 to 11500.* time_format: "%H%M%S.%f"',
        {"time_format": "%H%M%S.%f"},
    ),
    "HHMMSS as numbers, past midnight": (
        lambda table: csv(
            dated("%H%M%S.%f", start="2015-06-05 23:59:57")(table).astype({"time": float})
        ).replace(".0,", ","),
        "steps from 235959.8 to 0,",
        {"time_format": "%H%M%S.%f"},
    ),
    "HHMMSS beside a date": (
        lambda table: dated("%H%M%S.%f", start="2015-06-05 10:14:57")(table).assign(date=20150605),
        "time_format",
        {"time_format": "%H%M%S.%f"},
    ),
    "no header": (
        lambda table: "Geese, 2015\n" + csv(table.assign(quality=1), sep=" ", header=False),
        "by their numbers",
        {"columns": {"bird": 1, "time": 2, "x": "3", "y": "4"}, "rate": 1},
    ),
    "numbers for a header": (
        lambda table: table.assign(x=table.x * 100).set_axis(["a", "b (s)", "c cm", "d m"], axis=1),
        "Say which",
        {"columns": {"bird": 1, "time": 2, "x": 3, "y": 4}},
    ),
}


@pytest.mark.parametrize("case", FOLLOWED)
def test_the_advice_works_when_it_is_followed(read, case):
    saved, advice, settings = FOLLOWED[case]
    with pytest.raises(InputError, match=advice):
        read(saved(flight()))
    tracks = read(saved(flight()), **settings)
    assert tracks.time[-1] == pytest.approx(8)
    assert_near(tracks, flight(), 1e-6)


@pytest.mark.parametrize(
    ("headers", "settings", "message"),
    [
        ({"time": "time (s)"}, {"rate": 5}, "rate is 5, but the column time"),
        ({"x": "x_cm", "y": "y_cm"}, {"scale": 1}, "scale is 1, but a unit of x_cm is 0.01 m"),
        ({}, {"time_format": "%Y-%M-%d %H:%M"}, "time_format, .* has one part twice"),
        ({}, {"columns": {"x": 0, "y": 1}}, "numbered from 1"),
        ({}, {"columns": {"x": 8, "y": 9}}, "no line has numbers in columns 8 and 9"),
        ({}, {"wind": [5, 270]}, "not a speed and a bearing"),
        ({}, {"wingspan": 140}, "wingspan is 140, but must be in metres"),
        ({}, {"scale": 5}, "median speed is 90 m/s.* raise max_speed"),
    ],
)
def test_settings_that_contradict_the_file(read, headers, settings, message):
    with pytest.raises(InputError, match=message):
        read(flight().rename(columns=headers), **settings)


def test_an_empty_cell_costs_its_row_and_a_lost_bird_is_named(read):
    table = flight()
    table.loc[3, "time"] = table.loc[50, "bird"] = None
    table.loc[table.bird == "b4", "y"] = None
    notes = read(table).notes
    assert "on line 5 of geese.csv: time is empty" in notes
    assert "on line 52 of geese.csv: bird is empty" in notes
    assert "No fix is left of b4." in notes


def test_a_flight_that_is_read_again_keeps_its_wind(read):
    blown = read(flight(), wind=[3, 0])
    assert abs(flocktui.read_tracks(blown, wingspan=WINGSPAN).heading - blown.heading).max() < 1e-9


def test_whole_seconds_as_numbers_and_rows_that_lost_their_order(read):
    table = flight().query("time < 8").assign(time=lambda rows: rows.time // 1 + 1.5e9)
    with pytest.raises(InputError, match=r"set rate, and end the name of the times with \(s\)"):
        read(table)
    table = table.rename(columns={"time": "time (s)"})
    assert_near(read(table, rate=5), flight().query("time < 8"), 1e-6)
    shuffled = table.sample(frac=1, random_state=0).sort_values("time (s)")
    with pytest.raises(InputError, match="must be in the logger's order"):
        read(shuffled, rate=5, max_speed=30)


def test_heights_that_scale_may_not_hold_for(read):
    pixels = flight().assign(x=lambda rows: rows.x * 5, y=lambda rows: rows.y * 5)
    assert "z" not in read(pixels.assign(width=9, height=7), scale=0.2)
    with pytest.raises(InputError, match=r"as in altitude \(m\)"):
        read(pixels.assign(altitude=50), scale=0.2)
    assert read(pixels.assign(**{"altitude (m)": 50}), scale=0.2).z.max() == 50


@pytest.mark.parametrize(
    ("filled", "empty"),
    [
        ("height-raw", []),
        ("height-raw", ["height-above-ellipsoid", "height-above-msl"]),
        ("height-above-msl", ["height-above-ellipsoid"]),
        ("height-above-mean-sea-level", ["height-above-ellipsoid"]),
    ],
)
def test_the_heights_that_are_there(read, filled, empty):
    table = flight().assign(**dict.fromkeys(empty, np.nan), **{filled: 120})
    assert (read(table).z == 120).all()
    assert (flocktui.read_tracks(table, wingspan=WINGSPAN).z == 120).all()
    assert "z" not in read(table.assign(**{filled: "NA"}))


@pytest.mark.parametrize("form", ["long", "wide", "movement"])
def test_fixes_that_the_tracker_was_unsure_of(form):
    table = flight().assign(confidence=0.95)
    is_unsure = (table.bird == "b1") & table.time.isin([1, 1.2, 4])
    table.loc[is_unsure, ["x", "confidence"]] += [3, -0.94]
    given = {"long": table, "wide": wide(table, "{bird}_{axis}")}.get(form)
    if given is None:
        scores = table.set_index(["time", "bird"]).confidence.to_xarray()
        given = as_movement(table.drop(columns="confidence"))
        given["confidence"] = scores.rename(bird="individuals").expand_dims(keypoints=["body"])
    tracks = flocktui.read_tracks(given, wingspan=WINGSPAN)
    assert_near(tracks, flight())
    assert re.search(r"Left out 3 fixes.*: a confidence under min_confidence, 0.6", tracks.notes)
    kept = flocktui.read_tracks(given, wingspan=WINGSPAN, min_confidence=0)
    assert abs(kept.x - tracks.x).max() == pytest.approx(3, abs=0.01)


def test_scores_on_another_scale_need_their_own_limit(read):
    with pytest.raises(InputError, match=r"100% of the fixes .* Set min_confidence"):
        read(flight().assign(likelihood=0.4))
    assert_near(read(flight().assign(likelihood=0.4), min_confidence=0.2), flight())
    assert_near(read(flight().assign(confidence="high")), flight())
