import numpy as np
import pandas as pd
import pytest

import flocktui
from flocktui.engine.support.inputs import InputError
from tests.engine.tracks.flights import (
    METRES,
    MODEL_LENGTHS,
    WINGSPAN,
    assert_same,
    clock,
    csv,
    dated,
    flight,
    in_degrees,
    settled,
)


def movebank(table, joint):
    names = {"bird": "individual-local-identifier", "lon": "location-long", "lat": "location-lat"}
    rows = in_degrees(table, 8, 47).rename(columns=names).drop(columns="time")
    rows["timestamp"] = clock(table).dt.strftime("%Y-%m-%d %H:%M:%S.%f").str[:-3]
    rows = rows.assign(**{"height-above-msl": 500, "visible": "true", "tag-local-identifier": 1})
    outlier = rows.head(1).assign(visible="false", **{"location-lat": 0})
    unplaced = rows.head(1).assign(**{"location-lat": None, "location-long": None})
    return pd.concat([outlier, unplaced, rows]).rename(columns=lambda key: key.replace("-", joint))


FORMS = {
    "metres": lambda table: (table, {}),
    "frames": lambda table: (
        table.assign(time=(table.time * 5).round()).rename(columns={"time": "Frame"}),
        {"rate": 5},
    ),
    "across the date line": lambda table: (in_degrees(table, -179.9995, 65), {}),
    "across Greenwich": lambda table: (in_degrees(table, 0.0005, 51), {}),
    "Movebank's download": lambda table: (movebank(table, "-"), {}),
    "Movebank's API": lambda table: (movebank(table, "_"), {}),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("run", [0, 1, 2])
def test_a_simulated_flock_read_back_has_its_known_shape(read, form, run):
    table, settings = FORMS[form](flight(run))
    known = settled(run)
    measured = flocktui.measure(read(table, **settings, **MODEL_LENGTHS))
    assert set(measured.formation.values) == {known.formation.item()}
    for name, tolerance in (("opening_angle", 0.3), ("tip_spacing", 0.005), ("depth", 0.005)):
        assert measured[name].values == pytest.approx(known[name].item(), abs=tolerance)
    assert measured.compactness.values == pytest.approx(known.compactness.item() * METRES, abs=1e-3)
    assert measured.compactness.units == "m"


SAVED = {
    "shuffled": lambda table: table.sample(frac=1, random_state=1),
    "semicolons": lambda table: csv(table, sep=";", decimal=","),
    "tabs and decimal commas": lambda table: csv(table, sep="\t", decimal=","),
    "spaces": lambda table: csv(table, sep=" ").replace(" ", "   "),
    "quoted": lambda table: csv(table, quoting=1, decimal=","),
    "a title": lambda table: "Geese, filmed in 2015\n\n" + csv(table),
    "comments": lambda table: (
        "# x and y in m\n#" + csv(table).replace("\nb3,0.0", "\n# gap\nb3,0.0")
    ),
    "empty rows": lambda table: csv(table).replace("\nb3,0.0", "\n\n,,,\nb3,0.0") + "\n\n",
    "two files joined": lambda table: csv(table[:100]) + csv(table[100:]),
    "Windows": lambda table: csv(table, lineterminator="\r\n").encode("utf-8-sig"),
    "UTF-16": lambda table: csv(table, sep="\t").encode("utf-16"),
    "a title in Latin-1": lambda table: ("Gänse\n" + csv(table)).encode("latin-1"),
    "other names": lambda table: table.set_axis(["ID", " Time (s)", "X [m]", "y_m"], axis=1),
    "a row twice": lambda table: pd.concat([table, table[5:6]]),
    "seconds since 1970": lambda table: table.assign(time=table.time + 1.5e9),
    "ISO": dated("%Y-%m-%dT%H:%M:%S.%fZ"),
    "one unclear date": dated("%d/%m/%Y %H:%M:%S.%f"),
    "past noon": dated("%m/%d/%Y %I:%M:%S.%f %p", start="2015-06-05 12:59:57"),
    "past midnight": dated("%d.%m.%Y %H:%M:%S,%f", start="2015-06-15 23:59:57"),
    "clocks change": dated("%Y-%m-%d %H:%M:%S.%f%z", "Europe/Berlin", "2015-10-25 00:59:57"),
    "past midnight with no date": dated("%H:%M:%S.%f", start="2015-06-05 23:59:57"),
    "midnight as a bare date": lambda table: csv(
        dated("%Y-%m-%d %H:%M:%S.%f", start="2015-06-05 23:59:57")(table)
    ).replace(" 00:00:00.000000", ""),
    "CEST and CET": dated("%Y-%m-%d %H:%M:%S.%f %Z", "Europe/Berlin", "2015-10-25 00:59:57"),
    "one ambiguous zone": dated("%Y-%m-%d %H:%M:%S.%f %Z", "Asia/Kolkata"),
    "durations": lambda table: table.assign(time=pd.to_timedelta(table.time, unit="s")),
    "times under date": lambda table: dated("%Y-%m-%d %H:%M:%S.%f")(table).rename(
        columns={"time": "date"}
    ),
    "milliseconds": lambda table: table.assign(time=table.time * 1000).rename(
        columns={"time": "time_ms"}
    ),
    "feet and centimetres": lambda table: table.assign(x=table.x / 0.3048, y=table.y * 100).rename(
        columns={"x": "x (ft)", "y": "Y..cm."}
    ),
    "metres beside pixels": lambda table: table.assign(x_px=1, y_px=2),
    "Movebank's ids": lambda table: table.rename(columns={"bird": "animal-id"}).assign(
        individual_id=1, tag_id=2
    ),
    "a remark of two lines": lambda table: table.assign(note=["calm,\nwarm", *[""] * 368]),
    "a long comment": lambda table: csv(table, sep=" ").replace(
        "\nb0 0.0", "\n# " + "at 5 Hz " * 9 + "\nb0 0.0"
    ),
    "a date column": lambda table: dated("%H:%M:%S.%f")(table).assign(Date="2015/6/5"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(read, way):
    assert_same(read(SAVED[way](flight())), flight())


def changed(row, **values):
    table = flight().astype(object)
    for name, value in values.items():
        table.loc[row, name] = value
    return table


def with_clock(row, text):
    table = dated("%Y-%m-%d %H:%M:%S.%f")(flight())
    table.loc[row : row + 4, "time"] = text  # too many rows to leave out
    return table


def with_ditto_marks(*rows):
    notes = ["DITTO" if row in rows else "calm" for row in range(len(flight()))]
    return csv(flight().assign(note=notes)).replace("DITTO", '"')


REFUSED = [
    (
        lambda: changed(slice(3, 9), time=0.2),
        r"line 5: the bird b0 is in two places .*geese.csv: line 3",
    ),
    (lambda: changed(slice(3, 9), bird=" "), "line 5: bird is empty, as it is for 7"),
    (lambda: changed(slice(3, 9), time=""), "line 5: time is empty"),
    (lambda: changed(3, x="12 m"), "line 5: x is '12 m', not a number"),
    (lambda: changed(3, x="1,234"), "line 5 has 1,234 for x .* one decimal mark"),
    (lambda: with_clock(3, "2015-06-05 96:01:51"), "line 5: .*96:01:51' is not a time of day"),
    (lambda: with_clock(3, "2015-06-05 10:00:00.6+02"), "has no time zone, though other"),
    (
        lambda: dated("%d/%m/%Y %H:%M:%S.%f", start="2015-06-05 23:59:57")(flight()),
        "day or the month first. Set time_format",
    ),
    (lambda: with_clock(3, "0001-06-05 10:00:00"), "line 5: '0001.* is not (a date|between)"),
    (lambda: with_clock(3, "1700-06-05 10:00:00"), "line 5: '1700.* is not between the years"),
    (lambda: with_clock(3, "9999-06-05 10:00:00"), "line 5: '9999.* is not (a date|between)"),
    (
        lambda: dated("%Y-%m-%d %H:%M:%S.%f %Z", "America/Chicago", "2015-11-01 06:59:57")(
            flight()
        ),
        "line 2: .* is in CDT, which names no one time zone",
    ),
    (lambda: with_ditto_marks(20, 100), "line 22 has a quotation mark"),
    (lambda: with_ditto_marks(20, 21), "line 22 has a quotation mark"),
    (lambda: with_ditto_marks(30), "line 32 has a quotation mark"),
    (
        lambda: csv(flight(), sep=" ").replace("\nb1 0.0", "\n# " + "word " * 20 + "\nb1 0.0"),
        "line 43 has more fields.* comment",
    ),
    (lambda: flight(birds=3).assign(bird="one"), "the bird one is in two places"),
    (lambda: flight().rename(columns={"time": "timestamp"}), "timestamp, are numbers.* Set rate"),
    (lambda: flight().rename(columns={"x": "x (px)"}), r"x \(px\) is in no known unit. Set scale"),
    (lambda: flight().rename(columns={"x": "x_ft"}), "y is in no known unit"),
    (lambda: csv(flight(), header=False), "no header.* by their numbers"),
    (
        lambda: in_degrees(flight(), 120, 30).rename(columns={"lon": "lat", "lat": "lon"}),
        "line 2: lat is 120.* swapped",
    ),
    (
        lambda: in_degrees(flight(), 8, 47).rename(columns={"lon": "x", "lat": "y"}),
        "No bird flies.* degrees",
    ),
    (lambda: flight().assign(track=1), "the bird could be the column bird or track"),
    (lambda: flight().assign(lon=1, lat=1), "x and y, and also lon and lat"),
    (lambda: flight().rename(columns={"time": "frame"}), "Set rate"),
    (lambda: flight().rename(columns={"x": "east"}), "Its columns are bird, time, east, y"),
    (lambda: csv(flight()).replace(".", ","), "line 2 has more fields"),
    (lambda: csv(flight()).replace("b3", "Zoë").encode("latin-1"), "line 125: .* not UTF-8"),
    (lambda: "bird,time,x,y\n", "no rows"),
    (lambda: "", "no rows"),
    (lambda: b"PK\x03\x04\0\0\0", "Save it as CSV"),
]


@pytest.mark.parametrize(("content", "message"), REFUSED, ids=[row[1] for row in REFUSED])
def test_what_is_wrong_or_ambiguous_is_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content())


def test_a_format_settles_unclear_dates(read):
    table = dated("%d/%m/%Y %H:%M:%S.%f", start="2015-06-05 23:59:57")(flight())
    tracks = read(table, time_format="%d/%m/%Y %H:%M:%S.%f")
    assert_same(tracks, flight())
    assert "Time 0 is 2015-06-05 23:59:57." in tracks.notes


@pytest.mark.parametrize("marks", [",.", ".,", " ,", "'."])
def test_thousands_that_are_not_in_doubt(read, marks):
    table = flight().assign(x=lambda table: table.x + 5e6)
    typed = table.set_index("bird").map(lambda v: f"{v:,.7f}".translate(str.maketrans(",.", marks)))
    assert_same(read(typed.to_csv(sep=";")), table)


def test_names_stay_text(read):
    names = {"b0": "007", "b1": "7", "b2": "NA", "b3": "#4"}
    assert set(read(flight(birds=4).replace(names)).bird.values) == set(names.values())


@pytest.mark.parametrize("way", [1, -1])
def test_loggers_that_write_whole_seconds(tmp_path, way):
    table = flight().query("time > 0.3")
    for bird, own in table.groupby("bird"):
        stamps = {"day": "2017/7/20", "clock": "13:40:" + own.time.astype(int).astype(str)}
        own[["x", "y"]].assign(**stamps)[::way].to_csv(tmp_path / f"{bird}.csv", index=False)
    settings = {"wingspan": WINGSPAN, "columns": {"time": ["day", "clock"]}}
    assert_same(flocktui.read_tracks(tmp_path / "*.csv", rate=5, **settings), table)
    with pytest.raises(InputError, match="set rate"):
        flocktui.read_tracks(tmp_path / "*.csv", **settings)
    with pytest.raises(InputError, match="5 fixes of one bird share this second, but rate is 4"):
        flocktui.read_tracks(tmp_path / "*.csv", rate=4, **settings)


def test_gaps_landings_and_scraps(read, capsys):
    table = flight()
    lost = (table.bird == "b1") & (table.time == 2) | (table.bird == "b2") & table.time.between(
        3, 5
    )
    landed = (table.bird == "b3") & (table.time >= 6)
    table.loc[landed, ["x", "y"]] = table[landed][["x", "y"]].iloc[0].to_numpy()
    scrap = table.head(3).assign(bird="leaf")
    tracks = read(pd.concat([table[~lost], scrap]))
    there = tracks.x.notnull()
    assert there.sel(bird="b1").all()
    assert list(tracks.time[~there.sel(bird="b2")]) == pytest.approx(np.arange(3, 5.1, 0.2))
    assert tracks.time[there.sel(bird="b3")].max() == 6
    assert "leaf" not in tracks.bird
    assert "" not in flocktui.measure(tracks).formation
    said = capsys.readouterr().err
    assert "3 fixes, the first on line 359 of geese.csv: of a track shorter than 1 s (leaf)" in said
    assert "11 of 369 positions are outside" in said
    assert "10 of 369 positions are slower" in said


def test_real_birds_fly_further_apart_than_the_models():
    arm = np.arange(-7, 8)
    x, y = arm * 0.8 * WINGSPAN, -np.abs(arm) * 1.3 * WINGSPAN
    measured = flocktui.measure(x, y, wingspan=WINGSPAN)
    assert measured.formation == "v"
    assert measured.opening_angle == pytest.approx(2 * np.degrees(np.arctan(0.8 / 1.3)))
    assert [measured.tip_spacing, measured.depth] == pytest.approx([-0.2, 1.3])
    assert flocktui.measure(x, y, wingspan=WINGSPAN, model="large").formation == "cluster"
    assert flocktui.measure(x, y, wingspan=WINGSPAN, region_depth=1.5).formation == "cluster"
    with pytest.raises(InputError, match='add model="large"'):
        flocktui.measure(x, y, wingspan=WINGSPAN, search_angle=170)
