"""Editors and type checkers follow the public names in a clone."""

import jedi
import pytest
from mypy import api

import flocktui
from tests.conftest import ROOT

pytestmark = pytest.mark.skipif(
    not (ROOT / "flocktui" / "engine").is_symlink(), reason="this copy has no links"
)


def definition_file(code):
    script = jedi.Script(
        code, project=jedi.Project(ROOT), environment=jedi.InterpreterEnvironment()
    )
    (definition,) = script.goto(follow_imports=True)
    return definition.module_path.resolve()


def test_an_editor_finds_the_source_of_every_public_name():
    for name in flocktui.__all__:
        source = definition_file(f"import flocktui\nflocktui.{name}")
        assert source.is_relative_to(ROOT), name
        assert source.suffix == ".py", name
    private = "from flocktui.engine.store.results import Results\nResults"
    assert definition_file(private) == ROOT / "engine" / "store" / "results.py"


@pytest.mark.slow
def test_mypy_refuses_a_call_with_a_wrong_type(monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT)
    (tmp_path / "mine.py").write_text("import flocktui\nflocktui.simulate(runs='three')")
    report, _, _ = api.run([str(tmp_path / "mine.py")])
    assert 'Argument "runs" to "simulate" has incompatible type "str"' in report
