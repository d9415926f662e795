"""flocktui deletes or replaces only what it made and is unchanged, or an output that is named."""

import shutil

import numpy as np
import pytest
import xarray as xr

import flocktui
from flocktui.engine.study.resolve import read_study
from flocktui.engine.workflow.plan import Plan
from tests.conftest import DATA
from tests.engine.tracks.flights import flight
from tests.flocktui.test_commands import command
from tests.studies import carry_out, store_study
from tests.workflow.harness import edit

TINY = "runs: 2\nsteps: 5\nsweeps: {a: {birds: 3}}\n"
PLUGIN = "import flocktui\n@flocktui.indicator\ndef one(frame): return 1\n"


def run_study(path, results, **overrides):
    plan = Plan(read_study(path, overrides), results, results / "shipped", 1)
    carry_out(plan)
    return plan


@pytest.mark.parametrize("added", ["# mine now\n", ""], ids=["edited", "as it was"])
def test_a_study_that_is_run_from_its_copy_keeps_its_plugin(tmp_path, forget_plugins, added):
    (tmp_path / "mine.py").write_text(PLUGIN)
    folder, _ = store_study(tmp_path / "results", "plugins: [mine.py]\n" + TINY)
    forget_plugins()
    (folder / "study/mine.py").write_text(PLUGIN + added)
    edit(folder / "study/mine.yaml", "plugins:", "# plugins:")
    run_study(folder / "study/mine.yaml", tmp_path / "results")
    assert (folder / "study/mine.py").read_text() == PLUGIN + added
    assert "Other faults" not in command("verify", folder)

    run_study(tmp_path / "mine.yaml", tmp_path / "results")
    assert (folder / "kept/study/mine.yaml").read_text().startswith("# plugins:")
    assert (folder / "kept/study/mine.py").exists() == bool(added)


def test_files_that_were_there_before_the_first_run_are_kept(tmp_path):
    folder = tmp_path / "results/mine"
    moved, left = ["summary.csv", "manifest.json"], ["logs/field-2024.log", ".notes.partial"]
    (folder / "logs").mkdir(parents=True)
    for name in moved + left:
        (folder / name).write_text(name)
    store_study(tmp_path / "results", TINY)
    assert [(folder / "kept" / name).read_text() for name in moved] == moved
    assert [(folder / name).read_text() for name in left] == left
    assert (folder / "summary.csv").read_text().startswith("cell,")


def test_a_derived_file_that_was_edited_is_neither_replaced_nor_deleted(tmp_path):
    folder, _ = store_study(tmp_path / "results", TINY)
    (folder / "sweeps/a.nc").write_text("mine")
    for seed in (1, 2):
        (folder / "summary.csv").write_text(f"notes {seed}")
        store_study(tmp_path / "results", TINY.replace("{a:", "{b:"), seed=seed)
    store_study(tmp_path / "results", TINY.replace("{a:", "{c:"))
    assert [path.read_text() for path in sorted(folder.glob("kept*/*"))] == ["notes 1", "notes 2"]
    assert sorted(path.name for path in folder.glob("sweeps/*")) == ["a.nc", "c.nc"]


@pytest.mark.slow
def test_readers_say_when_publishing_was_interrupted(tmp_path, monkeypatch):
    folder, _ = store_study(tmp_path / "results", TINY)
    move = shutil.move

    def dying(source, target):
        if target.name == "manifest.json":
            raise KeyboardInterrupt  # as a kill would leave it
        move(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(shutil, "move", dying)
        store_study(tmp_path / "results", TINY.replace("3", "4"))
    for name in ("export", "verify"):
        assert "was interrupted while it put new results" in command(name, folder, status=1)
    with pytest.raises(ValueError, match="run the study again"):
        flocktui.load(folder)
    store_study(tmp_path / "results", TINY.replace("3", "5"))
    assert flocktui.load(folder).sizes["bird"] == 5
    assert not (folder / "kept").exists(), "the half-published files are known to be ours"


@pytest.mark.parametrize(
    "arguments",
    [
        "export geese.csv --wingspan 1.4 -o geese.csv",
        "export geese.csv --wingspan 1.4 -o here/geese.csv",
        "export link.png --wingspan 1.4 -o geese.csv",
        "export g*.csv --wingspan 1.4 -o geese.csv",
        "export other.csv geese.csv --wingspan 1.4 -o geese.csv",
        "export results/mine -o results/mine/summary.csv",
        "animate link.png --wingspan 1.4 -o link.png",
    ],
)
def test_an_output_never_replaces_an_input(tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    store_study(tmp_path / "results", TINY)
    flight().to_csv("geese.csv", index=False)
    flight().replace("b", "c", regex=True).to_csv("other.csv", index=False)
    (tmp_path / "here").symlink_to(".")
    (tmp_path / "link.png").symlink_to("geese.csv")
    output = tmp_path / arguments.split()[-1]
    before = output.read_bytes()
    assert "which is an input" in command(*arguments.split(), status=1)
    assert output.read_bytes() == before


def test_an_output_that_nobody_named_replaces_nothing(stored, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "flock.gif").write_text("for the talk")
    assert "Wrote flock-2.gif" in command("animate", stored / "demo", "--birds=35", "--seconds=0.2")
    assert (tmp_path / "flock.gif").read_text() == "for the talk"


def test_a_colleague_runs_the_copy_of_a_study_without_its_tracks(tmp_path):
    (tmp_path / "ours").mkdir()
    flight().to_csv(tmp_path / "ours/geese.csv", index=False)
    tracks = "tracks: {geese: {files: geese.csv, wingspan: 1.4}}\n"
    folder, _ = store_study(tmp_path / "ours/results", tracks + TINY)
    expected = flocktui.load(folder, tracks="geese")
    copy = shutil.move(folder, tmp_path / "theirs/results/mine") / "study/mine.yaml"
    shutil.rmtree(tmp_path / "ours")
    assert run_study(copy, tmp_path / "theirs/results").jobs.batches == []

    edit(copy, "birds: 3", "birds: 4")
    for results in (tmp_path / "theirs/results", tmp_path / "elsewhere"):
        run_study(copy, results, seed=5)
        xr.testing.assert_equal(flocktui.load(results / "mine", tracks="geese"), expected)
        assert "Differing: 0.\n" in command("verify", results)
    edit(copy, "1.4", "1.6")
    with pytest.raises(ValueError, match=r"no such file\. The flight .* other settings"):
        read_study(copy)


def test_the_copy_that_release_0_2_kept_runs_without_its_tracks(tmp_path):
    folder = shutil.copytree(DATA / "format-2", tmp_path / "results/format-2")
    run_study(folder / "study/format-2.yaml", tmp_path / "results")
    old, new = (flocktui.load(one, tracks="geese") for one in (DATA / "format-2", folder))
    np.testing.assert_array_equal(new.x, old.x)
    assert new.drag_saving == pytest.approx(old.drag_saving)
    assert ["flock_radius" in one.attrs["space"] for one in (old, new)] == [False, True]


@pytest.mark.parametrize("name", ["geese.csv", "wind.csv"])
def test_an_export_never_replaces_what_its_study_was_made_from(tmp_path, name):
    flight().to_csv(tmp_path / "geese.csv", index=False)
    (tmp_path / "wind.csv").write_text("5")
    (tmp_path / "mine.py").write_text(PLUGIN.replace("indicator", "indicator(depends='wind.csv')"))
    study = "plugins: [mine.py]\ntracks: {geese: {files: g*.csv, wingspan: 1.4}}"
    folder, _ = store_study(tmp_path / "results", study)
    before = (tmp_path / name).read_bytes()
    (tmp_path / "mine.yaml").rename(tmp_path / "renamed.yaml")
    for results in (folder, shutil.copytree(folder, tmp_path / "elsewhere/copy")):
        for options in ([], ["--tracks", "geese", "--run", 0]):
            refusal = command("export", results, *options, "-o", tmp_path / name, status=1)
            assert "add --force to replace it" in refusal
    assert (tmp_path / name).read_bytes() == before
    assert "Wrote" in command("export", folder, "-o", tmp_path / name, "--force")


def test_an_export_replaces_only_its_own_kind_of_table(stored, tmp_path):
    output = tmp_path / "out.csv"
    runs = "export", stored / "demo", "-o", output
    positions = *runs, "--birds", 35, "--run", 0
    for arguments in (runs, runs, (*runs, "--per", "bird"), positions, positions):
        assert "Wrote" in command(*arguments)
    assert "--force" in command(*runs, status=1), "the positions may be a study's tracks by now"
    flocktui.table(stored / "demo").assign(notes="mine").to_csv(output, index=False)
    assert "--force" in command(*runs, status=1)


@pytest.mark.parametrize("suffix", ["gif", "webp", "mp4", "png", "pdf", "svg"])
def test_an_animation_replaces_only_its_own_kind_of_picture(stored, tmp_path, suffix):
    output = tmp_path / f"birds.{suffix}"
    animate = "animate", stored / "demo", "--birds", 35, "--seconds", 0.2, "-o", output
    output.write_bytes(b"a photograph")
    assert "add --force" in command(*animate, status=1)
    assert output.read_bytes() == b"a photograph"
    assert "Wrote" in command(*animate, "--force")
    assert "Wrote" in command(*animate)


def test_a_figure_never_replaces_the_paper_that_includes_it(stored, tmp_path):
    figure = "figure", stored / "demo", "endings", "-o"
    for _ in range(2):
        assert "Wrote" in command(*figure, tmp_path / "endings.pdf")
    paper = b"%PDF-1.5\n" + (tmp_path / "endings.pdf").read_bytes()
    (tmp_path / "paper.pdf").write_bytes(paper)
    assert "add --force" in command(*figure, tmp_path / "paper.pdf", status=1)
    assert (tmp_path / "paper.pdf").read_bytes() == paper
