"""Exactly the needed work reruns when the code changes. The tests share one copy of the code."""

import re
import subprocess
import sys

import pytest
import xarray as xr

import flocktui
from tests.conftest import ROOT
from tests.workflow.harness import TINY, Workflow, copy_checkout, edit, python


@pytest.fixture(scope="module")
def workflow(tmp_path_factory):
    checkout = copy_checkout(tmp_path_factory.mktemp("checkout"))
    workflow = Workflow(checkout, checkout, TINY + "  b: {model: reynolds, birds: 3}\n")
    assert len(workflow.run(report=True)) == 3
    return workflow


def models(simulated):
    return [name.split("/")[0] for name in simulated]


def finals(workflow):
    return flocktui.load(workflow.results, birds=4, search_angle=170).y_final


def test_the_terminal_ui_and_touched_files_rebuild_nothing(workflow):
    edit(workflow.checkout / "flocktui/sky.py", '"o", "A"', '"O", "A"')
    (workflow.checkout / "engine/models/thesis/small.py").touch()
    workflow.study.touch()
    assert workflow.run(report=True) == []
    assert "Nothing to be done" in workflow.output


def test_drawing_code_rebuilds_what_it_draws(workflow):
    before = workflow.contents()["figures/sweep-a.png"]
    edit(workflow.checkout / "engine/report/figures/style.py", "#0072B2", "#000000")
    assert workflow.run(report=True) == []
    assert workflow.contents()["figures/sweep-a.png"] != before


def test_one_models_own_file_simulates_that_model(workflow):
    edit(workflow.checkout / "engine/models/thesis/small.py", "if self.clearance else 0.0", "+ 1")
    assert models(workflow.run()) == ["small"]


def test_a_rule_in_a_shared_file_is_compiled_afresh(workflow):
    before = finals(workflow)
    # numba's own cache would miss this: the kernel that calls it is in another file.
    edit(
        workflow.checkout / "engine/models/thesis/perception.py",
        "(dy > 0) & (abs",
        "(dy < -1e9) & (abs",
    )
    assert models(workflow.run()) == ["large", "small"]
    start = flocktui.load(workflow.results, birds=4, search_angle=170).y.sel(time=0, drop=True)
    assert not before.equals(start)
    xr.testing.assert_equal(finals(workflow), start)  # blind birds stay where they are


def test_an_indicator_simulates_every_cell(workflow):
    edit(workflow.checkout / "engine/measures/links.py", "return math.sqrt(most)", "return 7.0")
    assert models(workflow.run()) == ["large", "reynolds", "small"]
    assert (xr.load_dataset(workflow.results / "indicators.nc").compactness == 7).all()


def test_a_job_does_not_file_new_code_under_an_old_name(workflow):
    workflow.run()
    path = max(workflow.results.glob("runs/reynolds*/*.nc"), key=lambda path: path.stat().st_mtime)
    path.unlink()
    edit(workflow.checkout / "engine/models/rivals/boids.py", "Weight of avoiding", "Avoiding")
    job = [
        "engine/workflow/launch.py",
        "results/mine",
        "simulate",
        path.relative_to(workflow.folder),
    ]
    done = subprocess.run(
        [sys.executable, "-P", *job], cwd=workflow.folder, capture_output=True, text=True
    )
    assert "the code changed while the workflow ran" in done.stderr
    assert not path.exists()


def test_the_manuals_example_adds_a_model(workflow):
    workflow.run()
    page = (ROOT / "docs/new-model.md").read_text(encoding="utf-8")
    module, line = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    (workflow.checkout / "engine/models/vicsek.py").write_text(module, encoding="utf-8")
    edit(workflow.checkout / "engine/models/registry.py", "MODELS = {\n", "MODELS = {\n" + line)
    workflow.study.write_text(workflow.study.read_text() + "  c: {model: vicsek, noise: [0, 90]}\n")
    assert models(workflow.run(report=True)) == ["vicsek", "vicsek"]
    order = xr.load_dataset(workflow.results / "sweeps/c.nc").polarization.mean("run")
    assert order.sel(noise=0) > order.sel(noise=90)
    assert "Parameters of the model vicsek" in workflow.contents()["report.html"].decode()
    file = next(workflow.results.glob("runs/vicsek*/*.nc"))
    assert "polarization" in python(workflow.checkout, "-m", "flocktui", "show", file)
    assert "Differing: 0." in python(workflow.checkout, "-m", "flocktui", "verify", file)
