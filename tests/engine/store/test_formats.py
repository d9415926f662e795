"""Users have files like those in tests/data. Never make them again: migrate them."""

import shutil

import netCDF4
import numpy as np
import pytest
import xarray as xr

import flocktui
from flocktui.engine.indicators.registry import INDICATORS, select_indicators
from flocktui.engine.report.analyses.part import AnalysisPart
from flocktui.engine.store.cells import StoredCell
from flocktui.engine.store.discover import study_at
from flocktui.engine.store.manifest import read_manifest
from flocktui.engine.store.results import Results
from flocktui.engine.study.resolve import read_study
from flocktui.engine.workflow.clean import unused
from flocktui.engine.workflow.plan import Plan
from tests.conftest import DATA
from tests.flocktui.test_commands import command
from tests.studies import carry_out, plan_for, run_file, stored_runs

OLD = "format-1-study"


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(DATA / OLD, tmp_path / "results" / OLD)


@pytest.mark.parametrize(
    "name", ["format-1", OLD, "format-2", "format-2-sample", "format-3", "format-4"]
)
def test_every_stored_value_opens(name):
    folder = DATA / name
    for cell in read_manifest(folder / "manifest.json").cells:
        if cell.design or cell.analysis:
            continue
        loaded, (file,) = flocktui.load(folder, seed=cell.seed, **cell.parameters), cell.files
        loaded = loaded.expand_dims("run") if cell.observation else loaded
        for path in filter(None, (file.path, file.measures)):
            for key, stored in xr.load_dataset(folder / path).data_vars.items():
                rows = slice(file.frames if "time" in stored.dims else cell.runs)
                cannot_tell = key == "stable" and loaded.stabilization_time.isnull().all()
                expected = stored * np.nan if cannot_tell else stored
                np.testing.assert_array_equal(loaded[key][rows], expected[rows])
    assert "Differing: 0." in command("verify", folder, "--all")


@pytest.mark.parametrize(("sample", "sweeps"), [("format-3", {"b": 1}), ("format-4", {})])
def test_every_point_opens_and_flies_again(sample, sweeps):
    folder = DATA / sample
    manifest = read_manifest(folder / "manifest.json")
    designs = [
        (cell, {"analysis": name, "part": part})
        for name in ("fit", "which", "best")
        for part, cell in manifest.parts_of(name).items()
    ]
    designs += [(manifest.cells[cell], {"sweep": sweep}) for sweep, cell in sweeps.items()]
    for cell, where in designs:
        (file,) = cell.files
        loaded = flocktui.load(folder, **where)
        recent = StoredCell(folder, cell).final_states([file]).recent
        read = {f"{name}_recent": frames for name, frames in recent.items()} | dict(loaded)
        for path in (file.path, file.measures):
            for key, stored in xr.load_dataset(folder / path).data_vars.items():
                np.testing.assert_array_equal(read[key], stored)
        first = flocktui.load(folder, point=loaded.point[0], **where) if cell.design else loaded
        np.testing.assert_array_equal(first.x.isel(time=-1), first.x_final)


def test_a_fit_of_format_3_is_drawn_with_the_answer_that_it_gave():
    stored = xr.load_dataset(DATA / "format-3/analyses/fit.nc")
    part = AnalysisPart(Results.open(DATA / "format-3"), "fit")
    arrays = part.dataset()
    for name, array in stored.data_vars.items():
        np.testing.assert_array_equal(arrays[name][1], array)
    assert arrays["frame_point"][1][1] == stored.accepted[0, 0]
    assert part.section().answer == [f"fit: {stored.answer.splitlines()[0]}"]


def test_the_analyses_of_format_4_are_drawn_as_they_were_stored():
    results = Results.open(DATA / "format-4")
    for name in ("fit", "which", "best"):
        stored = xr.load_dataset(DATA / f"format-4/analyses/{name}.nc")
        assert stored.headline.splitlines()[0] in AnalysisPart(results, name).section().answer[0]
        assert flocktui.plot(stored).axes


def test_format_1_has_the_titles_of_today():
    loaded = flocktui.load(DATA / OLD, model="small", birds=5, search_angle=170)
    for name in INDICATORS.keys() & loaded.data_vars.keys():
        assert loaded[name].long_name == INDICATORS[name].variable.title


def test_a_study_of_format_1_is_measured_again_and_not_simulated(old):
    before = stored_runs(old.parent)
    (old / "figures").mkdir()
    (old / "figures/sweep-b.png").touch()
    assert unused(study_at(old)) == []
    plan = plan_for(old.parent, (DATA / f"{OLD}.yaml").read_text(), OLD)
    assert (
        plan.forecast[1]
        == "To measure again: 15 runs in 5 cells, as an earlier release stored them."
    )
    carry_out(plan)
    assert stored_runs(old.parent) == before
    assert {one.name for one in select_indicators() if one.per == "flock"} <= xr.load_dataset(
        old / "sweeps/a.nc"
    ).data_vars.keys()
    assert not (old / "figures/sweep-b.png").exists()
    cell = {"model": "small", "birds": 5, "search_angle": 170}
    xr.testing.assert_equal(flocktui.load(old, **cell), flocktui.simulate(runs=3, steps=60, **cell))
    assert "Differing: 0." in command("verify", old)


def test_verify_measures_every_final_frame_of_format_1(old):
    with netCDF4.Dataset(run_file(old.parent, "large-birds_5-steps_60"), "a") as file:
        file["compactness"][1] = 712_712
    output = command("verify", old, "--sample", 1, status=1)
    assert "run 1 DIFFERS in compactness" in output
    assert "Not checked: format 1 has no checksums, so neither stable nor" in output


def test_a_model_that_was_added_in_a_checkout_opens_without_its_code(old):
    path = shutil.copy(run_file(old.parent, "large-birds_5-steps_60"), old.parent / "own.nc")
    with netCDF4.Dataset(path, "a") as file:
        file.parameters = '{"model": "vicsek", "birds": 5, "steps": 60, "wingspan": 50, "noise": 9}'
    assert "vicsek birds=5" in command("show", path)
    assert len(command("export", path, "--run", 0).splitlines()) == 1 + 5 * 61


def test_a_study_of_format_2_simulates_only_its_users_model_again(tmp_path):
    folder = shutil.copytree(DATA / "format-2", tmp_path / "results/format-2")
    before = stored_runs(folder.parent)
    plan = Plan(read_study(folder / "study/format-2.yaml"), folder.parent, tmp_path / "shipped", 1)
    carry_out(plan)
    assert "as an earlier release may have missed an edit to the model drift" in " ".join(
        plan.forecast
    )
    after = stored_runs(folder.parent)
    assert before.items() <= after.items()
    assert [path.parent.name.split("-")[0] for path in after.keys() - before.keys()] == ["drift"]


def test_an_old_indicator_whose_name_is_now_in_use_still_opens(tmp_path):
    folder = shutil.copytree(DATA / "format-2", tmp_path / "format-2")
    cell = read_manifest(folder / "manifest.json").cells[0]
    expected = flocktui.load(folder, **cell.parameters)
    renamed = {"compactness": "other", "line_share": "along"}
    with netCDF4.Dataset(folder / cell.files[0].measures, "a") as file:
        for old, new in renamed.items():
            file.renameVariable(old, new)
            file.checksums = file.checksums.replace(f'"{old}"', f'"{new}"')
    xr.testing.assert_equal(flocktui.load(folder, **cell.parameters), expected.rename(renamed))
    assert "Not checked: along, whose definition has changed" in command("verify", folder)


def test_a_sample_of_format_2_is_read_by_its_points(tmp_path):
    folder = DATA / "format-2-sample"
    sweep, runs = xr.load_dataset(folder / "sweeps/a.nc"), flocktui.table(folder, sweep="a")
    assert runs.point.tolist() == [0, 0, 1, 1, 2, 2]
    assert runs.compactness.tolist() == sweep.compactness.values.ravel().tolist()
    assert flocktui.load(folder, point=1).x.shape == (2, sweep.birds[1], 21)
    assert "Wrote 3 files" in command("figure", folder, "--all", "-o", tmp_path / "figures")
