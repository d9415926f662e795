"""A new kind of analysis takes two new files and a line, as the manual says."""

import pytest

from tests.workflow.harness import Workflow, copy_checkout, edit, python

ANALYSIS = """
import numpy as np

from ..core.design import Analysis
from .base import AnalysisRequest, Kind, answer_dataset
from .settings import design_cell, target_names


def parse(key, settings, shared):
    analysis = Analysis(kind=key, indicators=target_names(key, settings.pop(key)))
    return AnalysisRequest(analysis, {"runs": design_cell(settings, "sobol", 16, analysis, shared)})


def answer(analysis, parts, flight):
    values = parts["runs"].number(analysis.indicators[0])
    words = [f"It spans {np.ptp(values):.0f}."]
    arrays = {"value": (["run"], values, "Value")}
    return answer_dataset(
        analysis, arrays, question="How far?", findings=words, headlines=words, method="Looking."
    )


KIND = Kind(("span",), parse, answer)
"""
DRAWING = """
from ..contents import AnswerFigure, PanelGrid


def figures(answer):
    panels = {"values": lambda axes: axes.hist(answer.value)}
    return {"values": AnswerFigure("Values", "Every run.", lambda: PanelGrid(panels))}


def tables(answer):
    return {}
"""
STUDY = "steps: 5\nanalyses: {far: {span: compactness, ranges: {arena: {from: 100, to: 900}}}}"
READING = """
import flocktui, pathlib, xarray
from flocktui.data.catalog import Catalog

print(len(flocktui.plot(xarray.load_dataset("results/mine/analyses/far.nc")).axes[0].patches))
print(Catalog(pathlib.Path("results")).scan().studies[0].answer)
"""


@pytest.mark.slow
def test_a_new_kind_works_in_a_study_its_report_the_terminal_and_plot(tmp_path):
    checkout = copy_checkout(tmp_path)
    (checkout / "engine/analyses/span.py").write_text(ANALYSIS)
    (checkout / "engine/report/analyses/span.py").write_text(DRAWING)
    edit(checkout / "engine/analyses/kinds.py", '"search")', '"search", "span")')
    workflow = Workflow(checkout, checkout, STUDY)
    workflow.run()
    assert "far: It spans " in workflow.output
    assert "<h1>How far?</h1>" in (workflow.results / "report.html").read_text()
    assert python(checkout, "-c", READING).startswith("10\n['It spans ")
