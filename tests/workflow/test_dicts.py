"""flocktui.run of a dict."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

import flocktui

CELL = """
import numpy as np
import flocktui

@flocktui.model("drift")
class Drift(flocktui.Model):
    speed: float = 1

    def fly(self, streams, keep_frames):
        x = np.arange(self.birds)[:, None] * 60 + 0.0 * np.arange(self.steps + 1)
        return flocktui.Flight(x, x, results={"gain": FACTOR * self.speed})
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
def test_a_dict_is_a_study_like_any_other(capsys):
    settings = {"birds": 4, "points": 8, "ranges": {"arena": (np.float64(90), 900)}}
    study = {
        "runs": 2,
        "steps": 20,
        "sweeps": {"a": {"birds": np.arange(3, 5), "memory": (0, 1e-5)}},
        "analyses": {"which": {"sensitivity": "compactness", **settings}},
    }
    folder = flocktui.run(study)
    assert folder == Path("results/study")
    assert len(flocktui.table(folder)) == 2 * 2 * 2
    xr.testing.assert_identical(
        xr.load_dataset(folder / "analyses/which.nc"),
        flocktui.sensitivity("compactness", steps=20, **settings),
    )
    assert [path.name for path in Path().glob(".*")] == [".snakemake"]
    flocktui.run(study)
    assert "Nothing to be done" in capsys.readouterr().out
    flocktui.run(folder / "study/study.yaml")
    assert "of which 40 are cached" in capsys.readouterr().out


def test_a_model_of_a_notebook_is_flown_here_and_never_taken_from_the_cache():
    notebook = {"__name__": "__main__", "FACTOR": 2}
    exec(compile(CELL, "<cell>", "exec"), notebook)
    study = {"runs": 2, "steps": 3, "sweeps": {"a": {"model": "drift", "speed": [1, 2]}}}
    study["indicators"] = ["compactness"]
    assert flocktui.table(flocktui.run(study)).gain.tolist() == [2, 2, 4, 4]
    assert Path("results/study/report.html").is_file()
    notebook["FACTOR"] = 3
    assert flocktui.table(flocktui.run(study)).gain.tolist() == [3, 3, 6, 6]


def test_a_mistake_is_worded_as_for_a_file():
    with pytest.raises(ValueError, match=r"^sweep a: 'brids' is not a known key"):
        flocktui.run({"sweeps": {"a": {"brids": 5}}})
    with pytest.raises(ValueError, match=r"^sweeps: a: start: a whole Dataset cannot stand"):
        flocktui.run({"sweeps": {"a": {"start": flocktui.simulate(steps=1, run=0)}}})
    assert not Path("results").exists()


@pytest.mark.slow
def test_a_script_may_define_a_model_beside_its_plugins():
    Path("other.py").write_text("import flocktui\n")
    study = {"plugins": "other.py", "runs": 2, "steps": 3, "sweeps": {"a": {"model": "drift"}}}
    Path("script.py").write_text(f"FACTOR = 2\n{CELL}\nflocktui.run({study!r})\n")
    subprocess.run([sys.executable, "script.py"], check=True)
    assert flocktui.table("results/study").gain.tolist() == [2, 2]
