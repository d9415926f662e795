import ast
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from flocktui.engine.models.registry import MODELS
from flocktui.engine.plugins.revisions import RECORD, built_in_code, built_in_files
from flocktui.engine.support.sources import ENGINE, canonical_ast, digest
from flocktui.engine.workflow import tasks
from tests.conftest import ROOT
from tests.engine import short_flights
from tests.engine.tracks.flights import flight
from tests.revisions import MACHINE, golden
from tests.studies import carry_out, plan_for
from tests.workflow.harness import commit_everything, copy_checkout

ENTRIES = json.loads(RECORD.read_bytes())


def test_the_record_is_of_todays_code():
    stale = "Renew it with: envs/run python -m tests.revisions"
    assert {key: entry["code"] for key, entry in ENTRIES.items()} == built_in_code(), stale


@pytest.mark.parametrize("key", ENTRIES)
def test_each_revision_gives_its_golden_numbers_to_the_bit(key):
    ours, recorded = golden(key), ENTRIES[key]["golden"]
    machines = ours.keys() & recorded.keys()
    if not machines:
        pytest.skip("it uses sines, and has no record for this kind of machine")
    assert {name: ours[name] for name in machines} == {name: recorded[name] for name in machines}


@pytest.mark.parametrize("model", MODELS)
def test_short_flights_give_the_stored_numbers_on_any_machine(model):
    stored, ours = (
        json.loads(short_flights.STORED.read_bytes())[model],
        short_flights.numbers(model),
    )
    assert ours.keys() == stored.keys()
    for name, values in stored.items():
        close = pytest.approx(values, abs=1e-6, nan_ok=True)
        assert ours[name] == (values if name == "formation" else close), name


def test_the_meaning_of_code_is_the_same_in_any_python():
    code = 'def f(a, *, b=0):\n    """Words."""\n    return f"{a!r:>{b}} é", a[1:], -0.0  # why'
    assert digest(canonical_ast(ast.parse(code))) == "7b9b43f4794e"
    assert canonical_ast(ast.parse(code.replace("b=0", "b=False"))) != canonical_ast(
        ast.parse(code)
    )


def test_patterns_of_none_and_false_differ():
    none, false = (ast.parse(f"match a:\n case {value}: pass") for value in (None, False))
    assert canonical_ast(none) != canonical_ast(false)


@pytest.mark.parametrize("model", ["large", "small_migrants", "flake", "fuzzy"])
def test_every_module_that_computes_a_stored_number_is_covered(tmp_path, monkeypatch, model):
    """The files whose functions run while a run is flown, and while it is measured."""
    ran = {}

    def traced(name):
        def note(frame, event, _):
            if frame.f_code.co_name != "<module>":
                ran.setdefault(name, set()).add(frame.f_code.co_filename)

        def step(*arguments, **keywords):
            sys.setprofile(note)
            try:
                return original(*arguments, **keywords)
            finally:
                sys.setprofile(None)

        original = getattr(tasks, name)
        monkeypatch.setattr(tasks, name, step)

    traced("fly_run")
    traced("measure_runs")
    flight().to_csv(tmp_path / "geese.csv", index=False)
    study = "runs: 2\nsteps: 9\ntracks: {geese: {files: geese.csv, wingspan: 1.4}}\nsweeps: "
    carry_out(plan_for(tmp_path / "results", f"{study}{{a: {{model: {model}}}}}"))
    covered = built_in_files()
    for step, key, one_of_them in (
        ("fly_run", f"model {model}", "simulation/fly.py"),
        ("measure_runs", "indicator leaders", "indicators/measuring.py"),
    ):
        paths = (Path(file).resolve() for file in ran[step])
        files = {path for path in paths if path.is_relative_to(ENGINE)}
        assert ENGINE / one_of_them in files
        # The job supplies frames from the store, and two files guard the cache of users' kernels.
        guards = {ENGINE / "plugins" / name for name in ("kernel.py", "snapshot.py")}
        computing = {
            path for path in files - guards if path.parent.name not in ("store", "workflow")
        }
        assert computing - covered[key].keys() == set()


def test_no_revision_rests_on_the_store_or_the_workflow():
    folders = {path.parent.name for files in built_in_files().values() for path in files}
    assert "simulation" in folders
    assert folders.isdisjoint({"store", "workflow", "study", "analyses", "report"})


@pytest.mark.slow
def test_the_record_is_renewed_after_an_edit_on_a_machine_that_it_lacks(tmp_path):
    checkout = copy_checkout(tmp_path)
    shutil.copytree(ROOT / "tests", checkout / "tests", ignore=shutil.ignore_patterns("format-*"))
    record = checkout / "engine/plugins/revisions.json"
    record.write_text(record.read_text().replace(MACHINE, "another machine"))
    with (checkout / "engine/plugins/revisions.py").open("a") as file:  # one model compiles sooner
        file.write("_code = built_in_code()['model flake']\n")
        file.write("built_in_code = lambda: {'model flake': _code}\n")
    commit_everything(checkout)
    revision = json.loads(record.read_text())["model flake"]["revision"]
    motion = checkout / "engine/models/rivals/motion.py"
    original = motion.read_text()

    def renew(code):
        motion.write_text(code)
        command = [sys.executable, "-m", "tests.revisions"]
        return subprocess.run(command, cwd=checkout, capture_output=True, text=True).stderr

    assert '"model flake" gives other numbers' in renew(original.replace("np.ones", "2 * np.ones"))
    assert renew(f"{original}\nUNUSED = 1\n") == ""
    renewed = json.loads(record.read_text())["model flake"]
    assert renewed["revision"] == revision
    assert renewed["golden"].keys() >= {MACHINE, "another machine"}
