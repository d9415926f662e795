import os
import shutil
import subprocess
import sys

import av
import netCDF4
import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageSequence
from typer.testing import CliRunner

import flocktui
from flocktui.cli.app import app
from flocktui.engine.store import layout
from flocktui.engine.workflow.locks import claim
from tests.engine.tracks.flights import flight
from tests.studies import DEMO, run_file, store_study, study_from
from tests.workflow.harness import python


def command(*arguments, status=0, answer=None):
    result = CliRunner().invoke(
        app, list(map(str, arguments)), input=answer, catch_exceptions=False
    )
    assert result.exit_code == status, result.output
    return result.output


def test_help_imports_nothing_slow(tmp_path):
    loaded = python(tmp_path, "-c", "import sys, flocktui.cli.app; print(*sys.modules)").split()
    assert not {"numpy", "textual", "pydantic", "snakemake"} & set(loaded)
    assert "browse" in command("--help")


def test_show(stored):
    file = run_file(stored, "large-birds_15")
    frame = flocktui.load(stored / "demo", birds=15, run=3).sel(time=20)
    measured = flocktui.measure(frame.x, frame.y)
    output = command("show", file, "--run", 3, "--time", 20)
    assert output.startswith("large birds=15  seed 2007  run 3\nstep 20 of 2000")
    assert f"compactness         {measured.compactness:.0f} px" in output
    assert (output.count("A"), output.isascii()) == (measured.leaders, True)
    assert "It holds runs 0 to 11" in command("show", file, "--run", 12, status=1)
    assert "must be from 0 to 2000" in command("show", file, "--time", 2001, status=1)
    assert command("show", stored / "demo", "--birds", 15, "--run", 3, "--time", 20) == output
    assert "Did you mean" in command("show", stored, status=1)
    assert "It has:" in command("show", stored / "demo", status=1)


def test_show_compiles_nothing(stored, tmp_path):
    file = run_file(stored, "large-birds_35")
    printed = python(tmp_path, "-m", "flocktui", "show", file, NUMBA_CACHE_DIR=str(tmp_path))
    assert (printed, list(tmp_path.rglob("*.nbc"))) == (command("show", file), [])


def test_export(stored, tmp_path):
    output = tmp_path / "runs.csv"
    assert "28 rows" in command("export", stored / "demo", "-o", output)
    table = pd.read_csv(output, converters=dict.fromkeys(["compactness", "x"], float))
    runs = flocktui.load(stored / "demo", birds=15, search_angle=170)
    assert table[table.search_angle == 170].compactness.tolist() == runs.compactness.values.tolist()
    assert table.stable.isna().tolist() == (table.model == "flake").tolist()
    assert list(flocktui.table(stored / "demo")) == list(table)
    assert len(command("export", stored / "demo", "--birds", 35).splitlines()) == 3
    command(
        "export", stored / "demo", "--birds", 15, "--search-angle", 170, "--run", 9, "-o", output
    )
    positions = (
        pd.read_csv(output, converters=dict.fromkeys(["compactness", "x"], float))
        .set_index(["bird", "time"])
        .to_xarray()
    )
    assert (positions.x.values == runs.x[9].values).all()
    assert "a .csv file" in command("export", stored / "demo", "-o", "runs.xlsx", status=1)


@pytest.mark.parametrize("cell", ["large-birds_15", "flake-birds_8-steps_100"])
def test_animate(stored, tmp_path, cell):
    file, output = run_file(stored, cell), tmp_path / "flock.gif"
    command("animate", file, "--run", 1, "-o", output, "--seconds", 0.4)
    with Image.open(output) as image:
        first = np.array(image.convert("L"))
        lasts = sum(frame.info["duration"] for frame in ImageSequence.Iterator(image))
        assert (lasts, image.width) == (400, 640)
        assert (np.array(image.convert("L")) != first)[30:-30].any()
    assert "a .gif, .webp, .mp4" in command("animate", file, "-o", file, status=1)


def test_a_video_without_its_extra_says_what_to_install(stored, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    said = command("animate", stored / "demo", "--birds", 15, "-o", tmp_path / "a.mp4", status=1)
    assert "pip install av" in said
    assert not list(tmp_path.iterdir())


def test_a_video_and_single_frames(stored, tmp_path):
    run = "animate", stored / "demo", "--birds", 15, "--run", 1, "-o"
    command(*run, tmp_path / "flock.mp4", "--seconds", 1, "--width", 301)
    with av.open(tmp_path / "flock.mp4") as video:
        assert sum(1 for _ in video.decode(video=0)) == 25
    for suffix, start in (("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")):
        assert "step 40" in command(*run, tmp_path / f"frame.{suffix}", "--time", 40)
        assert (tmp_path / f"frame.{suffix}").read_bytes().startswith(start)


def test_verify_names_the_runs_that_differ(results):
    assert "again: 28. Differing: 0." in command("verify", results, "--all")
    with netCDF4.Dataset(run_file(results, "large-birds_15"), "a") as file:
        file["x"][3, 2, 50] += 2**-30
    output = command("verify", results, "--all", status=1)
    assert "run 3 DIFFERS in x\n" in output
    assert "Simulated again: 8. Differing: 0." in command("verify", results, "--sample", 2)


def test_verify_holds_files_to_the_manifest(results):
    shutil.copy(run_file(results, "large-birds_15"), run_file(results, "large-birds_35"))
    with netCDF4.Dataset(run_file(results, "large-birds_15"), "a") as file:
        file["x"][1] = file["y"][1] = np.nan
    output = command("verify", results, "--all", status=1)
    assert "holds other runs than its name says" in output
    assert "x of run 1 is not whole" in output
    with pytest.raises(ValueError, match="holds other runs"):
        flocktui.load(results / "demo", birds=35)


def test_show_a_rival_and_a_damaged_run(results):
    file = run_file(results, "flake-birds_8-steps_100")
    output = command("show", file)
    assert (output.isascii(), max(map(len, output.splitlines())) <= 120) == (True, True)
    with netCDF4.Dataset(file, "a") as opened:
        opened["x"][0, 1, -1] = np.nan
    assert "damaged: x of run 0" in command("show", file, status=1)


def test_verify_fails_for_a_missing_file(results):
    run_file(results, "large-birds_35").unlink()
    assert "missing. Run the study" in command("verify", results, status=1)


def test_clean_deletes_only_what_no_study_uses(results):
    folder = results / "demo"
    old = run_file(results, "large-birds_35")
    measures = run_file(results, "large-birds_35", "measures")
    own = old.with_name("notes.nc")
    own.write_text("the user's own")
    store_study(results, DEMO.replace("35", "5"), "demo")
    everything = set(results.rglob("*.nc"))

    assert str(old) in command("clean", results, answer="n\n")
    with claim(folder):
        assert "Another workflow is running" in command("clean", results, "--yes", status=1)
    (folder / layout.PLAN).write_text(study_from(results.parent, DEMO).to_json())
    assert "Every stored file is in use" in command("clean", results, "--yes"), (
        "by an unfinished workflow"
    )
    assert set(results.rglob("*.nc")) == everything

    (folder / layout.PLAN).unlink()
    assert "Deleted 2 " in command("clean", results, answer="y\n")
    assert set(results.rglob("*.nc")) == everything - {old, measures}


def test_clean_leaves_a_study_with_a_damaged_manifest(results):
    (results / "demo/manifest.json").write_text("{")
    assert "Left alone" in command("clean", results, "--yes", status=1)
    assert len(list(results.glob("demo/runs/*/*.nc"))) == 4


@pytest.mark.parametrize("name", ["browse", "verify", "clean"])
def test_no_results(tmp_path, name):
    assert "has no run files. To make results, run `flocktui run" in command(
        name, tmp_path, status=1
    )
    assert "does not exist" in command(name, tmp_path / "results", status=1)


def test_no_terminal(stored):
    assert "use `flocktui show" in command("browse", stored, status=1)
    assert "Did you mean birds?" in command("fly", "--brids", 5, status=1)


@pytest.mark.parametrize(
    ("arguments", "study", "settings", "options"),
    [
        ("", "thesis.yaml", "", ""),
        ("rivals -n", "rivals.yaml", "", "-n"),
        ("--cores 8 mine.yaml --config name=x.yaml", "mine.yaml", "name=x.yaml", "--cores 8"),
        ("--config runs=2 -n --config seed=1 mine.yaml", "mine.yaml", "runs=2 seed=1", "-n"),
        ("--configfile mine.yaml", "mine.yaml", "", ""),
        ("mine.yaml --config=runs=5 -d out", "mine.yaml", "runs=5", "-d out"),
        ("-Cruns=5 --configfile=mine.yaml -c2", "mine.yaml", "runs=5", "-c2"),
    ],
)
def test_run_finds_the_study_among_snakemakes_options(
    tmp_path, monkeypatch, arguments, study, settings, options
):
    study_from(tmp_path, DEMO)
    monkeypatch.chdir(tmp_path)
    started = []
    monkeypatch.setattr(os, "execv", lambda _, words: started.extend(words))
    command("run", *arguments.split())
    named, *others = started[started.index("--config") + 1 : started.index("--snakefile")]
    assert (named.endswith(study), others) == (True, settings.split())
    assert started[started.index("--drop-metadata") + 1 :] == options.split()


def test_run_names_the_line_of_a_syntax_error(tmp_path):
    (tmp_path / "mine.yaml").write_text("runs: 5\nsweeps: [\n", encoding="utf-16")
    arguments = [sys.executable, "-m", "flocktui", "run", "mine.yaml"]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "mine.yaml: line 3: not valid YAML" in done.stderr
    assert "no such file" in command("run", tmp_path / "other.yaml", status=1)
    assert "takes KEY=VALUE" in command("run", "--config", "runs", status=1)


def test_an_animations_title_has_its_letters_and_no_boxes(tmp_path):
    def first_frame(name):
        flight(seconds=2).to_csv(tmp_path / f"{name}.csv", index=False)
        command("animate", tmp_path / f"{name}.csv", "--wingspan", 1.4, "-o", tmp_path / "a.gif")
        with Image.open(tmp_path / "a.gif") as image:
            return image.convert("L").tobytes()

    assert first_frame("Gänse") != first_frame("Gönse"), "one box looks like another"


def test_a_folder_of_tracks_is_told_from_a_study(tmp_path):
    assert "name their files" in command("show", tmp_path, "--wingspan", 1, status=1)


def test_a_figure_says_which_means_rest_on_fewer_runs(tmp_path):
    study = (
        "runs: 8\nindicators: [opening_angle]\nsweeps: {a: {birds: 9, search_angle: [150, 180]}}"
    )
    folder, _ = store_study(tmp_path / "results", study)
    said = command("figure", folder, "sweep-a", "-o", tmp_path / "angle.svg")
    assert "For the caption of angle.svg: Only some runs of a cell have a value" in said
