"""A report holds what its study asked, and says no more than the runs show."""

import html
import re
import shlex

import pytest
import yaml

import flocktui
from flocktui.engine.report.answers import Answers
from flocktui.engine.report.sweeps import Sweeps
from flocktui.engine.store.results import Results
from flocktui.engine.support.inputs import InputError
from tests.conftest import ROOT
from tests.engine.report.noise import DESIGNS, false_alarms, results_of_noise
from tests.studies import store_study, study_from


@pytest.mark.slow
@pytest.mark.parametrize("runs", [4, 30])
@pytest.mark.parametrize("design", DESIGNS)
def test_a_study_with_no_real_effect_reports_none(tmp_path, design, runs):
    assert false_alarms(tmp_path, design, runs, seeds=200) <= 0.08


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("shape", ["trend", "peak"])
def test_a_planted_effect_is_found_and_laid_at_the_right_door(tmp_path, design, shape):
    def effect(parameters):
        memory = parameters["memory"]
        return 4 * memory if shape == "trend" else 2 * (abs(memory - 0.4) < 0.15)

    results = results_of_noise(tmp_path, design, runs=30)(0, effect)
    clear = {(one.parameter, one.indicator) for one in Answers(results).effects if one.is_clear}
    assert clear == {("memory", "compactness")}


def test_noise_is_called_noise_and_its_extremes_go_unmentioned(tmp_path):
    opening = Answers(results_of_noise(tmp_path, "grid", runs=4)(0)).opening()
    assert opening[0].startswith("Nothing in this study can be told from noise.")
    assert re.fullmatch(
        r"The share of runs in a V is [\d.]+% \(.*\) over its 36 cells, from 4 runs.", opening[-2]
    )
    assert "Holm" in opening[-1]


def test_the_opening_quotes_the_contrast_that_compare_gives(tmp_path):
    study = "runs: 40\ntrajectories: 0\nsweeps: {a: {birds: 15, search_angle: [170, 180]}}"
    folder, manifest = store_study(tmp_path / "results", study)
    row = 100 * flocktui.compare(folder, "share_v", search_angle=[170, 180]).iloc[0]
    first = Answers(Results(folder, manifest)).opening()[0]
    assert first.startswith("What depends on search_angle: the share of runs in a V, leaders")
    assert first.endswith(
        f"{row.difference:+.1f} points ({row.low:+.1f} to {row.high:+.1f}), from 40 runs a cell."
    )


def test_what_never_varies_gets_a_line_and_what_was_not_asked_nothing(tmp_path):
    study = "runs: 5\nindicators: [depth, leaders, stable]\nsweeps: {a: {birds: [5, 9]}}"
    results = Results(*store_study(tmp_path / "results", study))
    (chapter,) = Sweeps(results).section().chapters
    panels = {
        one.file: list(one.draw(results).panels) for one in Sweeps(results).outline().pictures
    }
    assert panels == {"sweep-a": ["depth"], "time-a": ["leaders", "depth"]}
    assert chapter.context["answers"].constants("a").endswith("leaders, 1.00; stable, 100.0%.")


def test_a_report_has_the_chapters_that_its_study_names_and_says_how_to_make_it_again(tmp_path):
    study = "name: it's mine\nchapters: rivals\nindicators: [depth]\nsweeps: {a: {trajectories: 0}}"
    folder, manifest = store_study(tmp_path / "results", study, report=True, runs=2)
    page = html.unescape((folder / "report.html").read_text(encoding="utf-8"))
    assert [name for name in manifest.derived if "figure-" in name or "claims" in name] == []
    assert "names the chapter <code>rivals</code>, but lacks" in page
    cited = yaml.safe_load((ROOT / "CITATION.cff").read_bytes())
    assert f"{cited['title']}: {cited['abstract'][:-1]}</i>, version {flocktui.__version__}" in page
    words = shlex.split(re.search(r"<pre>(flocktui run .*)", page)[1])
    assert (tmp_path / words[2]).read_text() == study
    assert words[3:] == ["--config", "name=it's mine-again", "runs=2"]


@pytest.mark.parametrize("typed", ["[thesis, claims]", "true", "{thesis: 1}"])
def test_an_unknown_chapter_is_refused(tmp_path, typed):
    with pytest.raises(InputError, match=r"chapters is .* any of thesis, rivals or outlook"):
        study_from(tmp_path, f"chapters: {typed}\nsweeps: {{a: {{}}}}")


def test_a_first_value_that_lacks_an_indicator_is_not_the_baseline(tmp_path):
    study = "runs: 20\nsteps: 400\nindicators: [tip_spacing, follows]\ntrajectories: 0\n"
    study += "sweeps: {a: {model: [flake, large, small], birds: 8}}"
    answers = Answers(Results(*store_study(tmp_path / "results", study)))
    (effect,) = answers.effects
    assert [side.cell.setup.model for side in (effect.ours, effect.baseline)] == ["small", "large"]
    assert answers.not_drawn().endswith("not drawn or tested: follows.")
