import ast
import json
import sys
from pathlib import Path

import pytest

from flocktui.engine.models.registry import MODELS
from flocktui.engine.plugins.revisions import RECORD, built_in_code, built_in_files
from flocktui.engine.support.sources import ENGINE, canonical_ast, digest
from flocktui.engine.workflow import tasks
from tests.engine import short_flights
from tests.engine.tracks.flights import flight
from tests.revisions import golden
from tests.studies import carry_out, plan_for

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
    """The files whose functions run while a job flies, and while it measures."""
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

    traced("_simulate")
    traced("_measure")
    flight().to_csv(tmp_path / "geese.csv", index=False)
    study = "runs: 2\nsteps: 9\ntracks: {geese: {files: geese.csv, wingspan: 1.4}}\nsweeps: "
    carry_out(plan_for(tmp_path / "results", f"{study}{{a: {{model: {model}}}}}"))
    covered = built_in_files()
    for step, key, one_of_them in (
        ("_simulate", f"model {model}", "simulation/fly.py"),
        ("_measure", "indicator leaders", "indicators/measuring.py"),
    ):
        paths = (Path(file).resolve() for file in ran[step])
        files = {path for path in paths if path.is_relative_to(ENGINE)}
        assert ENGINE / one_of_them in files
        assert files - covered[key].keys() == set()
