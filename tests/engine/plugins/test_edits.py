"""An edit that could change a number is never missed, and any other repeats nothing."""

import os

import pytest

import flocktui
from flocktui.engine.plugins.loading import load_plugins
from tests.studies import carry_out, plan_for, store_study, stored_runs

FILES = {
    "mine.py": '''
import numpy as np
import flocktui
import helper
from parts.deep import twice as doubled

SIZE = 30
BINS = np.arange(3)
TABLE = {}
TABLE["a"] = 1

@flocktui.indicator
def width(frame):
    """Width"""
    return frame.x.max() - frame.x.min() + BINS[0]

@flocktui.indicator(of="flight")
def travel(flight):
    return np.abs(np.diff(flight.x)).sum() * 1

@flocktui.model("walk", depends=["data.txt"])
class Walk(flocktui.Model):
    def fly(self, streams, keep_frames):
        """At random."""
        from late import FACTOR
        width = SIZE * helper.scale() * doubled(TABLE["a"]) * FACTOR  # px
        return flocktui.Flight(*streams.flight.normal(size=(2, self.birds, self.steps + 1)) * width)

if __name__ == "__main__":
    print(1)
''',
    "helper.py": "import math\nBASE = 1\ndef scale(): return BASE\ndef spare(): return 1\n",
    "late.py": "FACTOR = 1\n",
    "parts/__init__.py": "",
    "parts/deep.py": "from .deeper import TWO\ndef twice(value): return TWO * value\n",
    "parts/deeper.py": "TWO = 2\n",
    "data.txt": "1",
}
STUDY = "plugins: [mine.py]\nruns: 2\nsteps: 5\nsweeps: {a: {model: [walk, large], birds: 3}}"


@pytest.fixture
def edited(tmp_path, forget_plugins):
    """Stores the study, makes an edit that keeps the file's time, and plans again."""

    def plan_after(name, old, new, files=FILES, study=STUDY):
        (tmp_path / "parts").mkdir()
        for own, text in files.items():
            (tmp_path / own).write_text(text)
        store_study(tmp_path / "results", study)
        forget_plugins()
        assert old in files[name]
        before = (tmp_path / name).stat()
        (tmp_path / name).write_text(files[name].replace(old, new))
        os.utime(tmp_path / name, ns=(before.st_atime_ns, before.st_mtime_ns))
        return plan_for(tmp_path / "results", study)

    return plan_after


@pytest.mark.parametrize(
    "edit",
    [
        ("mine.py", "# px", "# in px\n"),
        ("mine.py", "At random.", "By chance."),
        ("mine.py", "print(1)", "print(2)"),
        ("late.py", "FACTOR = 1", '"""Imported late."""\nFACTOR = (1)  # a comment'),
    ],
    ids=str,
)
def test_edits_that_repeat_nothing(edited, edit):
    assert edited(*edit).jobs.is_current


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("x.max() -", "x.mean() -", "width (because of mine.py)"),
        ('"""Width"""', '"""Breadth"""', "width"),
        (".sum() * 1", ".sum() * 2", "travel (because of mine.py)"),
        (
            "if __name__",
            "@flocktui.indicator(\n unit='m')\ndef new(f):\n import scipy\n return 1\nif __name__",
            "new",
        ),
    ],
)
def test_edits_that_only_measure(edited, tmp_path, old, new, name):
    plan = edited("mine.py", old, new)
    assert (
        plan.forecast[1]
        == f"To measure again: 4 runs in 2 cells, for what is new or changed: {name}."
    )
    before = stored_runs(tmp_path / "results")
    carry_out(plan)
    assert stored_runs(tmp_path / "results") == before
    fresh = flocktui.simulate(model="walk", birds=3, steps=5, runs=2)
    name = name.split()[0]
    assert flocktui.load(plan.jobs.folder, model="walk")[name].identical(fresh[name])


@pytest.mark.slow
@pytest.mark.parametrize(
    "edit",
    [
        ("mine.py", "SIZE = 30", "SIZE = 40"),
        ("mine.py", 'TABLE["a"] = 1', 'TABLE["a"] = 2'),
        ("mine.py", "BINS =", "helper.BASE = 3\nBINS ="),
        ("helper.py", "BASE = 1", "BASE = 2"),
        ("late.py", "1", "2"),
        ("parts/deeper.py", "2", "3"),
        ("parts/__init__.py", "", "import helper; helper.BASE = 5"),
        ("data.txt", "1", "2"),
    ],
    ids=str,
)
def test_edits_that_simulate_that_model_again(edited, edit):
    plan = edited(*edit)
    assert plan.forecast[1] == "To simulate: 2 runs in 1 cell."
    assert plan.forecast[2] == (
        "That repeats 1 finished cell, as the code of the model walk has changed "
        f"(because of {edit[0]})."
    )
    before = flocktui.load(plan.jobs.folder, model="walk").x_final
    carry_out(plan)
    assert flocktui.load(plan.jobs.folder, model="walk").x_final.equals(before) == (
        edit[0] == "data.txt"
    )


@pytest.mark.parametrize(
    "call",
    ['getattr(helper, "spa" + "re")()', '__import__("helper").spare()', 'eval("helper.spare()")'],
)
def test_a_name_that_is_looked_up_as_it_runs(edited, call):
    files = FILES | {"mine.py": FILES["mine.py"].replace("helper.scale()", call)}
    assert (
        "To simulate"
        in edited("helper.py", "spare(): return 1", "spare(): return 2", files).forecast[1]
    )


def test_a_new_frame_indicator_flies_nothing_for_the_flight_indicators(edited, monkeypatch):
    plan = edited("mine.py", "x.max() -", "x.mean() -", study="trajectories: 0\n" + STUDY)
    monkeypatch.setattr(
        "flocktui.engine.workflow.tasks.simulate_again", lambda run: pytest.fail("flown")
    )
    carry_out(plan)
    assert flocktui.load(plan.jobs.folder).travel.notnull().all()


def test_a_job_does_not_file_new_code_under_an_old_name(edited, tmp_path, forget_plugins):
    plan = edited("helper.py", "BASE = 1", "BASE = 2")
    before = stored_runs(tmp_path / "results")
    (tmp_path / "helper.py").write_text(FILES["helper.py"].replace("return BASE", "return 9"))
    forget_plugins()
    load_plugins(plan.jobs.plugins, tmp_path)
    with pytest.raises(ValueError, match=r"The code changed while the workflow ran: helper\.py"):
        carry_out(plan)
    assert stored_runs(tmp_path / "results") == before
