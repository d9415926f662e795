import csv
import html
import re

import numpy as np
import pytest

import flocktui
from flocktui.engine.report import build
from flocktui.engine.report.build import FigureFile, draw_figure
from flocktui.engine.report.figures import style
from flocktui.engine.report.figures.style import legible
from flocktui.engine.report.sweeps import Sweeps
from flocktui.engine.report.table import Heading, ReportTable, to_csv, to_latex, to_markdown
from flocktui.engine.reproduction import verdicts
from flocktui.engine.reproduction.rivals.claims import RIVAL_CLAIMS
from flocktui.engine.reproduction.thesis.analysis import Thesis
from flocktui.engine.reproduction.thesis.claims import THESIS_CLAIMS, _falls
from flocktui.engine.reproduction.thesis.figures import pictures
from flocktui.engine.reproduction.verdicts import Check, Finding
from flocktui.engine.store.results import Results
from flocktui.engine.support.statistics import (
    Estimate,
    estimate,
)
from tests.conftest import ROOT
from tests.studies import store_study


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


@pytest.fixture(scope="module")
def thesis(tmp_path_factory):
    text = (ROOT / "config/thesis.yaml").read_text(encoding="utf-8")
    return store_study(tmp_path_factory.mktemp("thesis") / "results", text, report=True, runs=25)


def test_the_thesis_report_answers_its_question(tmp_path, monkeypatch):
    """A few runs, and one figure of the thesis's own. The slow tests draw them all."""
    monkeypatch.setattr(build, "draw_figure", draw_only("endings", "figure-4.7"))
    text = (ROOT / "config/thesis.yaml").read_text(encoding="utf-8")
    folder, _ = store_study(tmp_path / "results", text, report=True, runs=4)
    page = html.unescape((folder / "report.html").read_text(encoding="utf-8"))
    share = (flocktui.load(folder, birds=25).formation == "v").mean()
    assert "Do three local rules make birds fly in a V?" in page
    assert re.search(rf"\(180°\), {share:.0%} .* end as a V", page)
    assert all(claim.text in page for claim in THESIS_CLAIMS)
    assert "Leaders" in (folder / "figures/figure-4.7.svg").read_text(encoding="utf-8")
    assert len(rows(folder / "tables/published.csv")) == 60


def draw_only(*names):
    """A `draw_figure` that leaves all other figures blank, as drawing takes most of the time."""
    draw_figure = build.draw_figure

    def draw(results, picture, into):
        blank = picture._replace(draw=lambda _: style.panels(1, 1, 1)[0])
        draw_figure(results, picture if picture.file in names else blank, into)

    return draw


@pytest.mark.slow
def test_every_figure_and_table_of_the_thesis_is_made(thesis):
    folder, manifest = thesis
    made = {str(path.relative_to(folder)) for path in folder.glob("[ft]*/*")}
    assert "figures/sweep-large.svg" in manifest.derived
    chapters = {2: (2, 4), 3: (1, 5), 4: (1, 7), 5: (1, 3), 6: (1, 5)}
    for chapter, (first, last) in chapters.items():
        assert {f"figures/figure-{chapter}.{n}.svg" for n in range(first, last + 1)} <= made
    assert {"tables/table-4.1.tex", "tables/table-6.1.md"} <= made


@pytest.mark.slow
def test_the_page_is_self_contained_and_has_every_claim(thesis):
    page = (thesis[0] / "report.html").read_text(encoding="utf-8")
    assert all(
        link.startswith(("data:image/svg+xml", "#"))
        for link in re.findall(r'(?:src|href)="([^"]*)', page)
    )
    assert len(THESIS_CLAIMS) == 15
    assert all(claim.text in html.unescape(page) for claim in THESIS_CLAIMS)


@pytest.mark.slow
def test_the_numbers_come_from_the_stored_runs(thesis):
    folder, _ = thesis
    published = rows(folder / "tables/published.csv")
    assert len(published) == 60
    for row in published[:6]:
        times = flocktui.load(folder, birds=row["n"], search_angle=row["α (°)"]).stabilization_time
        assert float(row["Ours"]) == pytest.approx(times.mean())
        assert float(row["Difference"]) == pytest.approx(times.mean() / float(row["Published"]) - 1)
    claims = rows(folder / "tables/claims.csv")
    assert claims[0]["Verdict"] == "too few runs to tell", "75 runs do not show 'always'"
    assert claims[3]["Verdict"] == "too few runs to tell", "close to two segments"
    assert "stable in 75 of 75 runs" in claims[0]["Numbers"]


@pytest.mark.slow
def test_the_page_opens_with_birds_its_overrides_and_the_answer(thesis):
    page = html.unescape((thesis[0] / "report.html").read_text(encoding="utf-8"))
    top = re.sub(r"base64,[^\"]*", "", page[: page.index("<main>")])
    share = (flocktui.load(thesis[0], birds=25).formation == "v").mean()
    assert re.search(rf"(?s)runs=25.*<img.*\(180°\), {share:.0%} .* end as a V", top)
    assert re.search(r"thesis's gap rule, \d+ of 24 .* article's gap rule, \d+ of 24", top)
    numbers = re.findall(r"<b>Figure (\d\.\d)", page)
    assert numbers == sorted(numbers)
    assert "(arena)" not in page


@pytest.mark.slow
def test_every_verdict_of_the_full_thesis(tmp_path):
    """Frames are kept only where a claim reads them."""
    text = (
        (ROOT / "config/thesis.yaml")
        .read_text(encoding="utf-8")
        .replace("trajectories: all", "trajectories: 0")
    )
    text = text.replace("  clearance:\n", "  clearance:\n    trajectories: 200\n")
    added = Thesis(Results(*store_study(tmp_path / "results", text))).section()
    holds, part, definition = verdicts.HOLDS, verdicts.IN_PART, verdicts.BY_DEFINITION
    assert [row[-1] for row in added.tables["claims"].rows] == [
        *(holds, part, definition, holds, holds, holds, part, holds, definition),
        *[part] * 6,
    ]
    assert re.search("17 of 24 are within 5%.*20 of 24", added.answer[1])
    assert "in 1,000 at 180°" in added.tables["claims"].rows[1][3], "the runs that settle at 170°"
    assert "share of birds in lines 0.71 against 0.96" in added.tables["claims"].rows[-1][3]


@pytest.mark.parametrize(
    ("curve", "then_rises", "only_falls"),
    [
        ([100, 90, 95], True, False),
        ([100, 90, 91], False, True),
        ([100, 99, 110], False, False),
        ([100, 110, 90], False, False),
    ],
)
def test_what_counts_as_a_fall_and_a_rise(curve, then_rises, only_falls):
    curves = np.array([curve], float)
    assert [_falls(curves, then_rises=way).item() for way in (True, False)] == [
        then_rises,
        only_falls,
    ]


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
        ([True, None], "too few runs to tell"),
        ([True, False, None], "holds in part"),
        ([False, None], "fails"),
        ([None], "too few runs to tell"),
        ([], "not tested"),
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


@pytest.mark.slow
def test_the_rivals_verdicts(tmp_path):
    text = """
    runs: 100
    trajectories: 0
    sweeps:
      models: {model: [reynolds, flake, fuzzy]}
      line: {model: fuzzy, start: line, heading_spread: 15}
    """
    findings = RIVAL_CLAIMS.tested(Results(*store_study(tmp_path / "results", text)))
    assert [finding.verdict for finding in findings] == ["holds", "holds", "holds in part"]


@pytest.mark.slow
def test_the_rivals_report(tmp_path):
    text = """
    chapters: [rivals]
    runs: 20
    trajectories: 1
    sweeps:
      models: {model: [reynolds, flake, fuzzy], start: [random, circle]}
      line: {model: [reynolds, fuzzy], start: line, heading_spread: 15}
    """
    folder, _ = store_study(tmp_path / "results", text, report=True)
    assert all((folder / f"figures/figure-2.{n}.svg").exists() for n in range(5, 9))
    assert "The fuzzy membership functions are ours" in (folder / "report.html").read_text(
        encoding="utf-8"
    )
    first = rows(folder / "tables/lines-and-drag.csv")[0]
    assert float(first["Share of birds in lines"]) == pytest.approx(
        flocktui.load(folder, model="reynolds").line_share.mean()
    )
    assert float(first["The same for random positions"]) == pytest.approx(0.27, abs=0.03)


@pytest.mark.slow
def test_odd_studies_and_names(tmp_path):
    text = """
    name: "<b R&D> $1_é"
    runs: 1
    steps: 200
    trajectories: 0
    sweeps:
      "<script>x": {birds: 1}
      heat: {birds: [1, 2, 3, 4, 5], model: [large, small], memory: [0.6, 0, 0.2, 0.4]}
      mixed: {model: [large, fuzzy], start: [line, {x: [0, 1], y: [0, 1]}]}
    """
    folder, _ = store_study(tmp_path / "results", text, report=True)
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "<h1>&lt;b R&amp;D&gt; $1_é</h1>" in page
    assert "<script" not in page
    assert "commonest" in FigureFile.read(folder / "figures/formations-heat.svg").panels


def test_a_figure_without_frames_says_so(tmp_path, monkeypatch):
    folder, manifest = store_study(
        tmp_path / "results", "runs: 2\ntrajectories: 0\nsweeps: {a: {birds: 15}}"
    )
    said = []
    monkeypatch.setattr(
        "flocktui.engine.report.figures.birds.say_missing", lambda _, words: said.append(words)
    )
    results = Results(folder, manifest)
    draw_figure(
        results,
        next(one for one in pictures(results, "large") if one.file == "figure-4.2"),
        tmp_path,
    )
    assert said == ["No run with frames ends as a V."]


@pytest.mark.parametrize(
    ("design", "panels"),
    [
        ("birds: [3, 4]", {"sweep-a": "compactness", "time-a": "settled"}),
        (
            "birds: [3, 4, 5], memory: [0, 0.1, 0.2, 0.3, 0.4]",
            {"formations-a": "commonest", "sweep-a": "compactness"},
        ),
        (
            "sample: {points: 4, ranges: {birds: {from: 3, to: 9}}}",
            {"sweep-a": "compactness-birds"},
        ),
    ],
)
def test_each_design_gets_its_own_figures(tmp_path, design, panels):
    results = Results(
        *store_study(tmp_path / "results", f"runs: 2\nsteps: 150\nsweeps: {{a: {{{design}}}}}")
    )
    drawn = {picture.file: picture.draw(results) for picture in Sweeps(results).outline().pictures}
    assert {name for name, figure in drawn.items() if hasattr(figure, "panels")} == panels.keys()
    assert all(panel in drawn[name].panels for name, panel in panels.items())
    assert not Thesis(results).section().chapters


def test_a_nearly_constant_indicator_gets_a_legible_axis():
    assert legible(0.7373815, 0.737382) == pytest.approx((0.7005, 0.7743), abs=1e-4)
    assert legible(1, 3) == (1, 3)


def test_a_mean_of_fewer_runs_than_its_row_says_so():
    row = ["=1+1", 6, estimate(np.array([1, 3, *[np.nan] * 4])), estimate(np.ones(6))]
    table = ReportTable(
        "T", "", [Heading("Cell"), Heading("Runs", "d"), *[Heading("x", ".0f")] * 2], [row]
    )
    assert [text.endswith("of 2 runs") for text in table.texts()[0][2:]] == [True, False]
    assert "\n'=1+1," in to_csv(table)


def test_text_stays_text_in_tables():
    table = ReportTable(
        "T",
        "",
        [Heading("α"), Heading("b", ".0%")],
        [[r"a_b & <c>|\d", Estimate(9, 0.5, 1, 0.25, 0.75)]],
    )
    assert r"a\_b \& $<$c$>$$|$\textbackslash{}d & 50\% (25\% to 75\%) of 9 runs \\" in to_latex(
        table
    )
    assert to_latex(table).isascii()
    assert r"| a\_b & \<c>\|\\d | 50% (25% to 75%) of 9 runs |" in to_markdown(table)
    assert to_csv(table) == 'α,b,"b, low","b, high","b, runs"\na_b & <c>|\\d,0.5,0.25,0.75,9\n'


@pytest.mark.parametrize("writer", [to_markdown, to_latex])
def test_a_line_break_in_users_text_breaks_no_row(writer):
    def table(text):
        return ReportTable(text, text, [Heading(text)], [[text]])

    assert writer(table("Error in\r\n\n    a move")) == writer(table("Error in a move"))
