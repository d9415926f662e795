"""Exactly the needed work reruns when the code changes. Each test has its own copy of the code."""

import shutil

import pytest
import xarray as xr

import flocktui
from tests.studies import store_study
from tests.workflow.harness import TINY, Workflow, copy_checkout, edit

STUDY = TINY + "  b: {model: reynolds, birds: 3}\n"


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return store_study(tmp_path_factory.mktemp("stored") / "results", STUDY)[0].parent


@pytest.fixture
def workflow(stored, tmp_path):
    shutil.copytree(stored, tmp_path / "results")
    return Workflow(copy_checkout(tmp_path), tmp_path, STUDY)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("flocktui/render/scene.py", '"o", "A"', '"O", "A"', "Nothing to be done"),
        (
            "engine/models/thesis/small.py",
            "# A strip with",
            "# Any strip with",
            "Nothing to be done",
        ),
        ("engine/report/figures/style.py", "#0072B2", "#000000", "of which 12 are cached."),
        ("engine/models/thesis/small.py", "else 0.0", "else 1.0", "To simulate: 4 runs in 1 cell."),
        (
            "engine/indicators/kernels/links.py",
            "math.sqrt(max_squared)",
            "7.0",
            "cached.\nTo measure again: 12",
        ),
        (
            "engine/indicators/measuring.py",
            "known.mean()",
            "np.median(known)",
            "To measure again: 12",
        ),
        ("engine/simulation/fly.py", "track[:, -1:]", "track[:, :1]", "To simulate: 12 runs"),
    ],
)
def test_what_an_edit_would_repeat(workflow, name, old, new, words):
    edit(workflow.checkout / name, old, new)
    workflow.run("--dry-run")
    assert words in workflow.output
    assert ("It will take" in workflow.output) == (words != "Nothing to be done")


@pytest.mark.slow
def test_a_rule_in_a_shared_file_is_compiled_afresh(workflow):
    def finals():
        return flocktui.load(workflow.results, birds=4, search_angle=170).y_final

    before = finals()
    # numba's own cache would miss this: the kernel that calls it is in another file.
    edit(
        workflow.checkout / "engine/models/thesis/perception.py",
        "(dy > 0) & (abs",
        "(dy < -1e9) & (abs",
    )
    assert [name.split("/")[0] for name in workflow.run()] == ["large", "small"]
    assert "as the code of the model large has changed" in workflow.output
    start = flocktui.simulate(birds=4, runs=4).y.sel(time=0, drop=True)
    assert not before.equals(start)
    xr.testing.assert_equal(finals(), start)  # blind birds stay where they are
