"""Wide tables, packed files, workbooks and datasets read as the plain table does."""

import gzip
import io
import json
import re
import zipfile

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest
import xarray as xr

import flocktui
from flocktui.engine.support.inputs import InputError
from flocktui.engine.tracks import settings
from tests.engine.tracks.flights import WINGSPAN, assert_same, clock, csv, flight, in_degrees, wide
from tests.flocktui.test_commands import command


@pytest.mark.parametrize(
    "form",
    ["{axis}_{bird}", "{bird}.{axis}", "{bird} {axis} (m)", "{axis}_{bird}_m", "{axis}[{bird}]"],
)
def test_wide_tables(read, form):
    table = flight().query("not (bird == 'b2' and time < 3)")
    assert_same(read(wide(table, form)), table)


@pytest.mark.parametrize("names", ["123456789", "GHIJKLMNS"])
def test_numbers_and_letters_name_birds(read, names):
    table = flight().replace({f"b{bird}": name for bird, name in enumerate(names)})
    form = "{axis}{bird}" if names.isdecimal() else "{axis}_{bird}"
    assert_same(read(wide(table, form)), table)


def test_wide_tables_in_other_units_and_in_memory(read):
    table, degrees = flight(), in_degrees(flight(), 8, 47)
    assert_same(
        read(wide(table.assign(x=table.x * 100, y=table.y * 100), "{axis}_{bird} (cm)")), table
    )
    assert_same(read(wide(degrees)), degrees)
    assert_same(
        flocktui.read_tracks(table.pivot(index="time", columns="bird"), wingspan=1.4), table
    )


def test_rows_are_frames_where_no_column_has_times(read):
    frames = wide(flight()).drop(columns="time")
    assert_same(
        read("A title\n" + csv(frames).replace("\n", "\n\n", 1) + "\n,,\n", rate=5), flight()
    )
    assert_same(read(frames.to_csv(), rate=5), flight())
    frames.iloc[7] = np.nan
    assert read(csv(frames, na_rep="NaN"), rate=5).time[-1] == 8
    with pytest.raises(InputError, match=r"line 9 is empty.* write NaN"):
        read(frames, rate=5)


def test_an_unknown_column_of_times_is_not_passed_over(read):
    table = flight().query("not 2 < time < 4")
    frames = wide(table).rename(columns={"time": "Zeit"})
    with pytest.raises(
        InputError, match=re.escape("Zeit may hold the times. If so, set columns: {time: 1}")
    ):
        read(frames, rate=1)
    assert_same(read(frames, rate=1, columns={"time": 1}), table)


def one_bird(**columns):
    return flight().query("bird == 'b0'").drop(columns="bird").assign(**columns)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (lambda: wide(flight()).drop(columns="y_b3"), "the bird b3 has x, but"),
        (lambda: wide(flight()).assign(id=1), "If it has columns for each bird, set"),
        (lambda: wide(flight()).rename(columns={"x_b3": "x_b3 (ft)"}), "differ in unit"),
        (lambda: one_bird(x2=1, y2=2), "also positions with no number"),
        (
            lambda: one_bird(vel_x=1, vel_y=2).rename(columns={"x": "pos_x", "y": "pos_y"}),
            "no x and y",
        ),
        (lambda: csv(wide(flight(), "{axis}")), "name them as in x_anna"),
    ],
)
def test_wide_tables_that_leave_a_doubt(read, table, message):
    with pytest.raises(InputError, match=message):
        read(table())


def test_other_columns_of_one_bird_are_not_birds(read):
    assert read(one_bird(x_err=1, y_err=2, x_kalman=3, y_kalman=4)).sizes["bird"] == 1
    assert_same(read(flight().assign(x1=0, y1=0, x2=1, y2=1)), flight())


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def workbook(*tables, **options):
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="openpyxl") as writer:
        for index, table in enumerate(tables):
            table.to_excel(writer, sheet_name=f"Day {index}", index=False, **options)
    return content.getvalue()


def damaged_zip(compression):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        archive.writestr("a.csv", csv(flight()))
    return content.getvalue()[:60] + bytes(40) + content.getvalue()[100:]


def with_empty_fill(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    members["xl/styles.xml"] = members["xl/styles.xml"].replace("<fill>", "<fill/><fill>", 1)
    return zipped(**members)


def with_hidden_sheet(content):
    book, saved = openpyxl.load_workbook(io.BytesIO(content)), io.BytesIO()
    book.worksheets[1].sheet_state = "hidden"
    book.save(saved)
    return saved.getvalue()


def with_moments(table):
    return table.assign(time=clock(table).dt.tz_localize(None))


PACKED = {
    "geese.csv.gz": lambda table: gzip.compress(csv(table).encode()),
    "GEESE.ZIP": lambda table: zipped(**{"d/geese.csv": csv(table), "__MACOSX/d/._geese.csv": "x"}),
    "geese.xlsx": lambda table: workbook(table, pd.DataFrame(), startrow=2, startcol=1),
    "moments.xlsx": lambda table: workbook(with_moments(table)),
    "days.xlsx": lambda table: workbook(
        table.assign(date=pd.Timestamp("2015-06-05"), time=clock(table).dt.time)
    ),
    "read-me.xlsx": lambda table: workbook(
        pd.DataFrame({"Notes": ["Filmed from the dyke.", "bird time x y", "are the columns"]}),
        table,
        table.groupby("bird", as_index=False)[["x", "y"]].mean(),
    ),
    "hidden.xlsx": lambda table: with_hidden_sheet(workbook(table, table.assign(x=0))),
    "formulas.xlsx": lambda table: workbook(
        pd.concat([table.assign(speed="=C3-C2"), table[:1].assign(x=None, time=9)])
    ),
    "wide.xlsx": lambda table: workbook(wide(table)),
}


@pytest.mark.parametrize("name", PACKED)
def test_packed_files_and_workbooks(read, name):
    assert_same(read(PACKED[name](flight()), name), flight())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv.gz", lambda: gzip.compress(csv(flight()).encode())[:-50], "damaged"),
        ("a.csv.gz", lambda: csv(flight()), "not what its name says"),
        ("a.zip", lambda: zipped(a="1", b="2"), "holds 2 files"),
        ("a.zip", lambda: zipped(**{"a.gpx": "1"}), "it is GPX"),
        ("a.xlsx", lambda: workbook(flight(), flight()), "sheet Day 0 or Day 1"),
        ("a.xlsx", lambda: zipped(a="1"), "not an Excel workbook"),
        ("a.xlsx", lambda: workbook(flight().replace(0.6, "?"), startrow=2), "line 7: time is"),
        ("a.nc", lambda: "bird,time", "not a NetCDF file"),
        ("a.mat", lambda: "MATLAB", "a MATLAB file.* writetable"),
        ("a.h5", lambda: "HDF", "HDF5.* movement"),
        ("a.igc", lambda: "AXXX001\nHFDTE010120", "IGC flight log.*gpsbabel -t -i igc"),
        ("a.kml", lambda: "<kml/>", "it is KML.*gpsbabel -t -i kml"),
        ("a.txt", lambda: '[\n{"time": 0, "x": 1, "y": 2}]', "it is JSON"),
        ("a.txt", lambda: '<?xml version="1.0"?>', "it is XML"),
        ("a.npz", lambda: zipped(a="1"), "a NumPy file"),
        ("a.zip", lambda: damaged_zip(zipfile.ZIP_LZMA), "a.zip: it is damaged"),
        ("a.zip", lambda: damaged_zip(zipfile.ZIP_BZIP2), "a.zip: it is damaged"),
        ("a.xlsx", lambda: with_empty_fill(workbook(flight())), "a part that cannot be read.* CSV"),
        (
            "a.xlsx",
            lambda: workbook(flight().assign(z="=C2*2")),
            r"line 2 has the formula =C2\*2, but not its value",
        ),
        ("a.xlsx", lambda: workbook(flight().assign(y="=1+1")), "line 2 has the formula"),
        (
            "a.csv",
            lambda: "scorer,DLC,DLC\nbodyparts,a,a\ncoords,x,y\n0,1,2",
            "DeepLabCut.* movement",
        ),
    ],
)
def test_what_cannot_be_read_is_named(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(content(), name)


def test_the_way_in_for_gpx(read, tmp_path, monkeypatch):
    table = in_degrees(one_bird(z=90.0), 8, 47)
    points = "".join(
        f'<trkpt lat="{row.lat}" lon="{row.lon}"><ele>90</ele>'
        f"<time>{time.isoformat()}</time></trkpt>"
        for row, time in zip(table.itertuples(), clock(table), strict=True)
    )
    with pytest.raises(InputError, match="it is GPX") as refusal:
        read(f'<gpx xmlns="urn:gpx"><trk><trkseg>{points}</trkseg></trk></gpx>', "bird.gpx")
    monkeypatch.chdir(tmp_path)
    eval(re.search(r"pandas\..*\)", str(refusal.value))[0], {"pandas": pd, "FILE": "bird.gpx"})
    assert_same(flocktui.read_tracks("bird.csv", wingspan=WINGSPAN), table)


def test_the_way_in_for_json(read, tmp_path, monkeypatch):
    table = one_bird()
    with pytest.raises(InputError, match="it is JSON") as refusal:
        read(json.dumps({"fixes": table.to_dict("records")}), "bird.json")
    monkeypatch.chdir(tmp_path)
    names = {"pandas": pd, "json": json, "FILE": "bird.json", "KEY": "fixes"}
    with open("bird.json") as file:  # noqa: PTH123
        eval(re.search(r"pandas\..*\)", str(refusal.value))[0], names | {"open": lambda _: file})
    assert_same(flocktui.read_tracks("bird.csv", wingspan=WINGSPAN), table)


@pytest.mark.parametrize("header", ["time", "timestamp"])
def test_a_spreadsheets_serial_dates(read, header):
    days = flight().assign(time=lambda rows: 44044.4 + rows.time / 86_400)
    with pytest.raises(InputError, match=r"Excel's serial dates.* add \(days\)"):
        read(days.rename(columns={"time": header}))
    tracks = read(days.rename(columns={"time": f"{header} (days)"}))
    np.testing.assert_allclose(tracks.x[0], one_bird().x, atol=0.01)


@pytest.mark.parametrize("name", ["geese.csv.gz", "GEESE.ZIP", "geese.xlsx"])
def test_the_size_limit_holds_for_what_is_unpacked(read, monkeypatch, name):
    content = PACKED[name](flight())
    monkeypatch.setattr(settings, "MOST_BYTES", len(content) + 1)
    with pytest.raises(InputError, match="bytes, unpacked"):
        read(content, name)


@pytest.mark.parametrize(
    ("limit", "message"), [("MOST_FIXES", "369 fixes"), ("MOST_BIRDS", "9 birds")]
)
def test_the_limits_hold_for_wide_tables_before_they_are_parsed(read, monkeypatch, limit, message):
    monkeypatch.setattr(settings, limit, 368 if limit == "MOST_FIXES" else 8)
    with pytest.raises(InputError, match=message):
        read(wide(flight()).assign(x_b0="no number"))


def as_movement(table, keypoints=("body",)):
    position = table.set_index(["time", "bird"]).to_xarray().to_dataarray("space")
    position = position.rename(bird="individuals").expand_dims(keypoints=list(keypoints))
    return xr.Dataset({"position": position, "confidence": position.isel(space=0, drop=True) * 0})


def test_datasets(tmp_path):
    table = flight()
    ours = flocktui.read_tracks(table, wingspan=WINGSPAN)
    in_frames = as_movement(table.assign(time=table.time * 5)).assign_attrs(time_unit="frames")
    as_durations = ours.assign_coords(time=pd.to_timedelta(ours.time, unit="s"))
    for dataset, own in (
        (ours, {}),
        (as_durations, {}),
        (as_movement(table), {}),
        (as_movement(table, ["beak", "body"]), {"keypoint": "body"}),
        (in_frames, {"rate": 5}),
    ):
        assert_same(flocktui.read_tracks(dataset, wingspan=WINGSPAN, **own), table)
        dataset.to_netcdf(tmp_path / "geese.nc")
        assert_same(flocktui.read_tracks(tmp_path / "geese.nc", wingspan=WINGSPAN, **own), table)
    assert "9 observed birds" in command(
        "show", tmp_path / "geese.nc", "--wingspan", 1, "--rate", 5
    )
    for dataset, message in (
        (in_frames, "Set rate"),
        (as_movement(table, ["beak", "body"]), "keypoint is empty, but must be .* beak or body"),
        (xr.concat([ours, ours], "flight"), "several values of flight"),
    ):
        with pytest.raises(InputError, match=message):
            flocktui.read_tracks(dataset, wingspan=WINGSPAN)


def test_an_array_of_positions():
    dataset = as_movement(flight())
    assert_same(flocktui.read_tracks(dataset.position, wingspan=WINGSPAN), flight())
    with pytest.raises(InputError, match="Give the whole dataset"):
        flocktui.read_tracks(dataset.position.isel(space=0), wingspan=WINGSPAN)
    for other in (np.zeros((3, 4)), 7, [flight()]):
        with pytest.raises(InputError, match="must be a file, a pattern"):
            flocktui.read_tracks(other, wingspan=WINGSPAN)


def test_the_way_in_for_idtracker(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with h5py.File("session.h5", "w") as file:
        position = as_movement(flight()).position.squeeze("keypoints")
        file["trajectories"] = position.transpose("time", "individuals", "space").values * 100
    with pytest.raises(InputError, match=r"idtracker\.ai") as refusal:
        flocktui.read_tracks("session.h5", wingspan=WINGSPAN)
    names = {"xarray": xr, "h5py": h5py, "FILE": "session.h5"}
    eval(re.search(r"xarray\..*\)", str(refusal.value))[0], names)
    tracks = flocktui.read_tracks("tracks.nc", wingspan=WINGSPAN, rate=5, scale=0.01)
    np.testing.assert_allclose(tracks.x, position.sel(space="x").T)


def test_ids_that_are_floats():
    table = flight(birds=3).assign(bird=lambda rows: rows.bird.str[1].astype(float))
    assert list(flocktui.read_tracks(table, wingspan=WINGSPAN).bird) == ["0", "1", "2"]
