"""Analyses through the real workflow."""

import shlex

import pytest
import xarray as xr

from tests.engine.analyses.planted import write_simulated_flight
from tests.engine.plugins.examples import blocks
from tests.studies import study_from
from tests.workflow.harness import Workflow, python

STUDY = """
steps: 300
tracks: {flock: {files: flock.csv, wingspan: 1.4}}
analyses:
  explain: {fit: flock, model: migrants, points: 4096, ranges: {gust: {from: 0, to: 1}}}
  which: {sensitivity: depth, birds: 6, points: 64, ranges: {region_depth: {from: 30, to: 90}}}
  best: {maximize: share_v, birds: 6, points: 16, ranges: {region_depth: {from: 30, to: 90}}}
"""


@pytest.mark.slow
def test_the_results_are_the_same_on_any_number_of_cores(tmp_path):
    one, four = (Workflow(tmp_path / name, study=STUDY) for name in ("one", "four"))
    for workflow, cores in ((one, 1), (four, 4)):
        write_simulated_flight(workflow.folder / "flock.csv", birds=7, steps=300)
        assert len(workflow.run(cores=cores)) > 5
    assert one.contents() == four.contents()
    assert one.run() == []
    assert "Nothing to be done" in one.output


@pytest.mark.slow
def test_the_tutorial_finds_the_model_and_the_parameters_that_it_planted(tmp_path):
    making, plugin, reading = blocks("fitting.md", "python")
    python(tmp_path, "-c", making)
    (tmp_path / "mine.py").write_text(plugin, encoding="utf-8")
    said = [python(tmp_path, "-m", *shlex.split(line)) for line in blocks("fitting.md", "sh")]
    assert "The study is flock-2.yaml" in said[1]
    assert "“slow”" in said[2]
    stated = xr.load_dataset(tmp_path / "results/flock-2/analyses/rules.nc")
    assert python(tmp_path, "-c", reading).startswith(stated.headline)
    fit = xr.load_dataset(tmp_path / "results/flock/analyses/rules.nc").sel(candidate="upwash")
    assert fit.can_explain
    assert fit.probability > 0.5
    for name, truth in {"gust": 0.5, "region_depth": 120, "optimal_spacing": -12}.items():
        low, _, high = fit.estimate.sel(parameter=name).values
        assert low < truth < high


def test_the_manuals_groups_are_valid(tmp_path):
    for birds, name in enumerate("abc", 5):
        write_simulated_flight(tmp_path / f"{name}.csv", birds=birds, arena=300 + birds)
    manifest = study_from(tmp_path, blocks("fit.md", "yaml")[0])
    assert len(manifest.parts_of("by_age")) == 9
    assert manifest.parts_of("together")["upwash for b"].parameters["birds"]["from"] == 6


def test_the_manuals_study_is_valid(tmp_path):
    write_simulated_flight(tmp_path / "geese.csv", birds=15)
    text = blocks("analyses.md", "yaml")[0].replace(", rate: 60", "")
    manifest = study_from(tmp_path, text)
    assert [cell.runs for cell in manifest.parts_of("explain").values()] == [2048, 2048]
    assert manifest.parts_of("which")["runs"].runs == 1024 * 5


@pytest.mark.slow
def test_the_manuals_python_calls(tmp_path):
    code = blocks("analyses.md", "python")[1].replace("000,", "00,")
    assert python(tmp_path, "-c", code).startswith("The best setting found is stamina = ")
    assert (tmp_path / "best.pdf").is_file()
