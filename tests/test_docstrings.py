"""Every public name has a numpy-style docstring, and its examples give what they show."""

import doctest
import inspect
import pydoc
import re

import numpy as np
import pytest

import flocktui
from flocktui.engine.models.registry import MODELS

PUBLIC = [name for name in flocktui.__all__ if name != "__version__"]
SLOW = ("run", "fit", "plan_fieldwork", "Move3D")
"""The names whose examples run a study, fit, or compile kernels that few plain tests need."""
METHODS = [
    "Model.fly",
    "Model.fly_from",
    "Model.space",
    "Model.explain",
    "Model.require",
    "LargeBirds.turn",
    "Bird.power_at",
    "Flight.then",
]


def sections(documented):
    """The text of each section of a docstring, by its heading. The summary is under ""."""
    summary, *parts = re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.getdoc(documented), flags=re.M)
    headings = parts[::2]
    assert len(headings) == len(set(headings))
    return {"": summary} | dict(zip(headings, parts[1::2], strict=True))


def listed_parameters(documented):
    lines = sections(documented).get("Parameters", "").splitlines()
    entries = (line.partition(":")[0] for line in lines if not line.startswith(" "))
    return [name for entry in entries for name in re.findall(r"\w+", entry)]


def check_function(function):
    assert "Returns" in sections(function)
    assert set(inspect.signature(function).parameters) - {"self"} <= {*listed_parameters(function)}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_its_sections(name):
    documented = getattr(flocktui, name)
    found = sections(documented)
    assert found[""].partition("\n\n")[0].endswith(".")
    assert ">>>" in found.get("Examples", "")
    if inspect.isclass(documented):
        assert found.keys() & {"Parameters", "Attributes"}
    else:
        check_function(documented)


@pytest.mark.parametrize("name", METHODS)
def test_a_method_for_users_has_its_sections(name):
    check_function(pydoc.locate(f"flocktui.{name}"))


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW)) for name in PUBLIC]
)
def test_the_examples_give_what_they_show(name, tmp_path, monkeypatch, results):
    """Those that read a study find one at results/demo."""
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__", "flocktui": flocktui, "np": np}
    docstring = inspect.getdoc(getattr(flocktui, name))
    examples = doctest.DocTestParser().get_doctest(docstring, namespace, name, None, None)
    flags, report = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS, []
    result = doctest.DocTestRunner(verbose=False, optionflags=flags).run(
        examples, out=report.append
    )
    assert result.attempted
    assert not result.failed, "".join(report)


@pytest.mark.parametrize("model", [flocktui.Model, *(entry.kind for entry in MODELS.values())])
def test_a_model_lists_exactly_its_parameters(model):
    assert listed_parameters(model) == list(model.model_fields)


def test_help_gives_the_meaning_unit_and_default_of_a_parameter():
    text = pydoc.render_doc(flocktui.LargeBirds, renderer=pydoc.plaintext)
    assert text.count("optimal_spacing : float, default -5") == 1
    assert "Best wing-tip gap (λ), in px." in text


@pytest.mark.parametrize(
    "docstring", [None, "Mine.", flocktui.LargeBirds.__doc__], ids=["none", "own", "copied"]
)
def test_a_subclass_has_one_list_that_is_up_to_date(docstring):
    class Mine(flocktui.LargeBirds):
        __doc__ = docstring
        birds: int = flocktui.parameter(7, "Geese")
        error: float | None = None

    assert listed_parameters(Mine) == list(Mine.model_fields)
    assert "birds : int, default 7\n    Geese.\n" in Mine.__doc__
    assert "error : float or None, default None" in Mine.__doc__
    assert Mine.__doc__.startswith((docstring or "A model based on LargeBirds.").splitlines()[0])
    assert "error" not in listed_parameters(flocktui.LargeBirds)
