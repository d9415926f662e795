"""A command that cannot do as it is asked says so in a sentence, with a way that works."""

import os
import re

import pytest
from fontTools.ttLib import TTFont
from matplotlib import font_manager

import flocktui
from tests.engine.tracks.flights import flight
from tests.flocktui.test_commands import command
from tests.studies import store_study

NAMES = ["best", "best #2", "best: [3], seed=1 --run"]
SEARCH = (
    "{minimize: depth, birds: 3, points: 8, runs: 2, ranges: {region_depth: {from: 40, to: %d}}}"
)


@pytest.fixture(scope="module")
def searches(tmp_path_factory):
    analyses = ", ".join(f'"{name}": {SEARCH % (60 + index)}' for index, name in enumerate(NAMES))
    study = f"steps: 5\nindicators: [depth]\nanalyses: {{{analyses}}}"
    return store_study(tmp_path_factory.mktemp("searches") / "results", study)[0]


@pytest.mark.parametrize("name", NAMES)
def test_names_are_text(searches, name):
    table = flocktui.table(searches, analysis=name, part="round 1")
    for options in (["--analysis", name], [f"--analysis={name}"], [f"analysis={name}"]):
        exported = command("export", searches, *options, "--part", "round", "1")
        assert [line.split(",")[0] for line in exported.splitlines()[1:]] == list(
            map(str, table.cell)
        )


def test_a_sweep_of_a_study_that_has_none(searches):
    for name in ("export", "show"):
        assert "has no sweeps" in command(name, searches, "--sweep", "a", status=1)


def test_a_later_round_names_its_own_runs(searches):
    where = {"analysis": "best", "part": "round 13"}
    rows = flocktui.table(searches, **where)
    point, first = rows.point[0], rows.run[0]
    with pytest.raises(ValueError, match=f"run is 0, but this cell has runs {first} to"):
        flocktui.load(searches, point=point, run=0, **where)
    assert flocktui.load(searches, point=point, run=first, **where).run == first


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("geese.csv --wingspan 1.4", "play tracks with `flocktui browse"),
        ("geese.csv", "play tracks with `flocktui browse"),
        ("rivals --birds 5", "--birds is no option .* --config runs=50"),
    ],
)
def test_run_answers_a_wrong_argument_in_one_line(tmp_path, monkeypatch, arguments, advice):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "execv", lambda *_: pytest.fail("Snakemake was started"))
    (tmp_path / "geese.csv").write_text("bird,time,x,y\n")
    (line,) = command("run", *arguments.split(), status=1).splitlines()
    assert re.search(advice, line)


def test_run_in_a_read_only_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "execv", lambda *_: pytest.fail("Snakemake was started"))
    monkeypatch.setattr(os, "access", lambda *_: False)  # as no folder is read-only for root
    assert "is read-only" in command("run", status=1)


@pytest.fixture
def chinese_tracks(tmp_path, monkeypatch):
    """A study of tracks called 雁, on a machine with only the fonts that are put in the list."""
    installed = []
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: installed)
    flight(birds=5, seconds=2).to_csv(tmp_path / "雁.csv", index=False)
    folder, _ = store_study(tmp_path / "results", "tracks: {雁: {files: 雁.csv, wingspan: 1.4}}")
    return folder, installed


def font_with(letter, path):
    """The figures' font, with this letter added as a Q."""
    with TTFont(font_manager.findfont("DejaVu Sans")) as font:
        for table in font["cmap"].tables:
            table.cmap |= {ord(letter): "Q"} if table.isUnicode() else {}
        for name in font["name"].names:
            name.string = "Goose"
        font.save(path)
    return str(path)


def test_a_name_is_never_drawn_as_boxes(chinese_tracks, tmp_path):
    folder, installed = chinese_tracks
    figure, animate = ("figure", folder, "real-frames", "-o"), ("animate", folder, "-o")
    commands = [(*figure, tmp_path / "a.png"), (*animate, tmp_path / "b.png")]
    commands += [(*animate, tmp_path / "c.gif")]
    for arguments in commands:
        assert "No font on this machine has the letters 雁" in command(*arguments, status=1)
    command(*figure, tmp_path / "a.svg")
    assert re.search("<text[^>]*>雁", (tmp_path / "a.svg").read_text(encoding="utf-8"))
    installed.append(font_with("雁", tmp_path / "goose.ttf"))
    for arguments in commands:
        assert "Wrote" in command(*arguments)
