import csv
import html
import re

import numpy as np
import pytest

import flocktui
from engine.estimates import Estimate, paired_difference
from engine.report import verdicts
from engine.report.build import build_report
from engine.report.claims import THESIS_CLAIMS
from engine.report.contents import pictures, report_files
from engine.report.figures.render import render
from engine.report.results import Results
from engine.report.rival_claims import RIVAL_CLAIMS
from engine.report.table import Column, Table, to_csv, to_latex, to_markdown
from engine.report.verdicts import Check, Finding
from tests.conftest import ROOT
from tests.studies import store_study, study_from

# The report's workers are forked, which Python 3.12 warns of under pytest's threads.
pytestmark = pytest.mark.filterwarnings("ignore:This process:DeprecationWarning")


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


@pytest.fixture(scope="module")
def thesis(tmp_path_factory):
    text = (ROOT / "config/thesis.yaml").read_text(encoding="utf-8")
    folder, manifest = store_study(tmp_path_factory.mktemp("thesis") / "results", text, runs=25)
    build_report(folder, manifest, 1)
    return folder, manifest


def test_every_figure_and_table_of_the_thesis_is_made(thesis):
    folder, manifest = thesis
    made = {str(path.relative_to(folder)) for path in folder.glob("[ft]*/*")}
    assert made | {"report.html"} == set(report_files(manifest))
    chapters = {2: (2, 4), 3: (1, 5), 4: (1, 7), 5: (1, 3), 6: (1, 5)}
    for chapter, (first, last) in chapters.items():
        assert {f"figures/figure-{chapter}.{n}.pdf" for n in range(first, last + 1)} <= made
    assert {"tables/table-4.1.tex", "tables/table-6.1.md"} <= made


def test_the_page_is_self_contained_and_has_every_claim(thesis):
    page = (thesis[0] / "report.html").read_text(encoding="utf-8")
    assert all(
        link.startswith(("data:image/png", "#"))
        for link in re.findall(r'(?:src|href)="([^"]*)', page)
    )
    assert len(THESIS_CLAIMS) == 15
    assert all(claim.text in html.unescape(page) for claim in THESIS_CLAIMS)


def test_the_numbers_come_from_the_stored_runs(thesis):
    folder, _ = thesis
    published = rows(folder / "tables/published.csv")
    assert len(published) == 30
    for row in published[:6]:
        times = flocktui.load(folder, birds=row["n"], search_angle=row["α (°)"]).stabilization_time
        assert float(row["Ours"]) == pytest.approx(times.mean())
        assert float(row["Difference"]) == pytest.approx(times.mean() / float(row["Published"]) - 1)
    claims = rows(folder / "tables/claims.csv")
    assert claims[0]["Verdict"] == "holds"
    # 75 runs without a W do not rule one out.
    assert claims[8]["Verdict"] == "not tested by this study"
    assert "0 of 75 runs" in claims[8]["Numbers"]


def test_claims_need_the_thesis_own_cells(tmp_path):
    folder, manifest = store_study(tmp_path / "results", "runs: 20\nsteps: 50\nsweeps: {a: {}}")
    assert {finding.verdict for finding in THESIS_CLAIMS.tested(Results(folder, manifest))} == {
        verdicts.NOT_TESTED
    }


@pytest.mark.parametrize(
    ("outcomes", "verdict"),
    [
        ([True, True], "holds"),
        ([True, False], "holds in part"),
        ([True, None], "holds in part"),
        ([False, None], "fails"),
        ([None], "not tested by this study"),
        ([], "not tested by this study"),
    ],
)
def test_verdicts(outcomes, verdict):
    assert (
        Finding(THESIS_CLAIMS[0], [Check("", "", passed) for passed in outcomes]).verdict == verdict
    )


@pytest.mark.parametrize(
    ("low", "high", "larger", "alike"),
    [
        (1, 9, True, True),
        (-1, 11, None, None),
        (11, 12, True, False),
        (-5, -1, False, True),
        (0, 0, False, True),
    ],
)
def test_criteria_judge_the_whole_interval(low, high, larger, alike):
    difference = Estimate(100, (low + high) / 2, 1, low, high)
    assert (verdicts.larger(difference, 100), verdicts.alike(difference, 100)) == (larger, alike)


def test_pairing_removes_what_the_runs_share():
    shared = np.arange(50.0) * 100
    assert paired_difference(shared[:30] + 1, shared) == (30, 1, 0, 1, 1)


def test_the_rivals_report(tmp_path):
    text = """
    runs: 20
    trajectories: 1
    sweeps:
      models: {model: [reynolds, flake, fuzzy], start: [random, circle]}
      line: {model: [reynolds, fuzzy], start: line, heading_spread: 15}
    """
    folder, manifest = store_study(tmp_path / "results", text)
    build_report(folder, manifest, 1)
    assert all((folder / f"figures/figure-2.{n}.png").exists() for n in range(5, 9))
    assert "The fuzzy membership functions are ours" in (folder / "report.html").read_text(
        encoding="utf-8"
    )
    assert [bool(finding.checks) for finding in RIVAL_CLAIMS.tested(Results(folder, manifest))] == [
        True
    ] * 3
    first = rows(folder / "tables/lines-and-drag.csv")[0]
    assert float(first["Share of birds in lines"]) == pytest.approx(
        flocktui.load(folder, model="reynolds").line_share.mean()
    )
    assert float(first["The same for random positions"]) == pytest.approx(0.27, abs=0.03)


def test_odd_studies_and_names(tmp_path):
    text = """
    name: "<b>R&D $1_é"
    runs: 1
    steps: 5
    trajectories: 0
    sweeps:
      "<script>x": {birds: 1}
      heat: {birds: [1, 2, 3, 4, 5], model: [large, small], memory: [0.6, 0, 0.2, 0.4]}
      mixed: {model: [large, fuzzy], start: [line, {x: [0, 1], y: [0, 1]}]}
    """
    folder, manifest = store_study(tmp_path / "results", text)
    build_report(folder, manifest, 1)
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "<h1>&lt;b&gt;R&amp;D $1_é</h1>" in page
    assert "<script" not in page
    assert all((folder / name).exists() for name in report_files(manifest))


def test_a_figure_without_frames_says_so(tmp_path, monkeypatch):
    folder, manifest = store_study(
        tmp_path / "results", "runs: 2\ntrajectories: 0\nsweeps: {a: {birds: 15}}"
    )
    said = []
    monkeypatch.setattr(
        "engine.report.figures.birds.say_missing", lambda _, words: said.append(words)
    )
    render(Results(folder, manifest), next(p for p in pictures(manifest) if p.file == "figure-4.2"))
    assert said == ["No run with frames ends as a V."]


def test_a_study_gets_only_the_figures_whose_cells_it_has(tmp_path):
    manifest = study_from(tmp_path, "sweeps: {a: {birds: [7, 8]}}")
    assert [picture.file for picture in pictures(manifest)] == ["sweep-a", "formations-a"]


def test_text_stays_text_in_tables():
    table = Table(
        "T",
        "",
        [Column("α"), Column("b", ".0%")],
        [[r"a_b & <c>|\d", Estimate(9, 0.5, 1, 0.25, 0.75)]],
    )
    assert r"a\_b \& $<$c$>$$|$\textbackslash{}d & 50\% (25\% to 75\%) \\" in to_latex(table)
    assert to_latex(table).isascii()
    assert r"| a\_b & \<c>\|\\d | 50% (25% to 75%) |" in to_markdown(table)
    assert to_csv(table) == 'α,b,"b, low","b, high"\na_b & <c>|\\d,0.5,0.25,0.75\n'
