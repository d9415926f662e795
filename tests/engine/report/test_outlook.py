import re

import pytest
import yaml

import flocktui
from flocktui.engine.report.build import draw_figure
from flocktui.engine.reproduction.outlook.analysis import Outlook
from flocktui.engine.store.results import Results
from tests.conftest import ROOT
from tests.studies import store_study, study_from


@pytest.mark.parametrize("path", sorted(ROOT.glob("config/*.yaml")), ids=lambda path: path.stem)
def test_the_shipped_studies_are_valid_and_have_enough_runs(path, tmp_path):
    assert min(cell.runs for cell in study_from(tmp_path, path.read_bytes()).cells) >= 100


@pytest.mark.slow
def test_each_question_gets_a_figure_and_an_answer_from_the_runs(tmp_path):
    study = yaml.safe_load((ROOT / "config/outlook.yaml").read_bytes()) | {"trajectories": 0}
    study["runs"], study["sweeps"]["sharing"]["runs"] = 8, 4
    folder, manifest = store_study(tmp_path / "results", yaml.dump(study))
    results = Results(folder, manifest)
    added = Outlook(results).section()
    (chapter,) = added.chapters
    assert len(chapter.pictures) == len(added.answer) - 1 == 7
    assert re.search("rules are ours.* a ceiling", added.answer[-1])
    assert re.search(r"No other order makes clearly fewer Vs.* if sequential", added.answer[0])
    kept = flocktui.load(folder, birds=15, steps=20_000).range_gain.mean().item()
    assert f"Without turns a flock flies {kept:.1%}" in added.answer[3]
    assert chapter.context["answered"][-1][2].remark.endswith("the best stamina, in 2 runs.")
    for picture in chapter.pictures:
        draw_figure(results, picture, tmp_path)
    assert len(list(tmp_path.glob("figures/outlook-*.svg"))) == 7


def test_a_study_with_some_of_the_cells_gets_only_their_answers(tmp_path):
    study = "runs: 4\nsweeps: {own: {model: migrants, gust: [0, 0.2, 9]}}"
    part = Outlook(Results(*store_study(tmp_path / "results", study)))
    added = part.section()
    ((_, _, answer),) = added.chapters[0].context["answered"]
    assert answer.short.startswith("At a gust of 9 px")
    assert "Lines last up to a gust of 0.2. " in answer.short
    assert not part.outline().question


def test_the_strongest_gust_that_was_tried_is_not_called_a_limit(tmp_path):
    study = "runs: 4\nsweeps: {own: {model: migrants, gust: [0, 0.01, 0.02]}}"
    added = Outlook(Results(*store_study(tmp_path / "results", study))).section()
    ((_, _, answer),) = added.chapters[0].context["answered"]
    assert "up to a gust of 0.02, the most that was tried." in answer.short


def test_turns_that_clearly_cost_range_are_not_said_to_be_unclear(tmp_path):
    sweep = "model: migrants, birds: 15, stamina: [null, 300], steps: [500, 1000]"
    study = f"runs: 100\ntrajectories: 0\nsweeps: {{own: {{{sweep}}}}}"
    added = Outlook(Results(*store_study(tmp_path / "results", study))).section()
    ((_, _, answer),) = added.chapters[0].context["answered"]
    assert answer.short == "Turns cost range on the longest flight that was tried."
