"""What a user's indicator or model may give, and what becomes of it."""

import pandas as pd
import pytest
from scipy import stats

import flocktui
from flocktui.engine.report.build import FigureFile
from tests.studies import store_study

HEAD = "import flocktui\nimport numpy as np\n"
STUDY = "plugins: [mine.py]\nsteps: 2\nruns: 8\nsweeps: {a: {model: counted, birds: 2}}"
# The first bird's x is the run's number.
COUNTED = """
@flocktui.model("counted")
class Counted(flocktui.Model):
    def fly(self, streams, keep_frames):
        run = streams.start.bit_generator.seed_seq.spawn_key[0]
        x = run + 100.0 * np.indices((self.birds, self.steps + 1))[0]
        return flocktui.Flight(x, x, results={"outcome": RESULT})
"""


def write_plugin(folder, indicator="1", result="1", of="frame"):
    function = f"def value(f):\n    run = f.x.min()\n    return {indicator}\n"
    text = f"{HEAD}@flocktui.indicator(of={of!r})\n{function}{COUNTED.replace('RESULT', result)}"
    (folder / "mine.py").write_text(text)


@pytest.mark.parametrize("of", ["frame", "flight"])
@pytest.mark.parametrize("trues", [7, 1])
@pytest.mark.parametrize("first", [8, 1], ids=["one file", "None in a file of its own"])
def test_true_false_and_none_make_a_share(tmp_path, of, trues, first):
    answer = f"None if run == 0 else run <= {trues}"
    write_plugin(tmp_path, answer, answer, of)
    store_study(tmp_path / "results", STUDY, runs=first)
    folder, _ = store_study(tmp_path / "results", STUDY)
    summary = pd.read_csv(folder / "summary.csv", index_col="indicator")
    wilson = stats.binomtest(trues, 7).proportion_ci(method="wilson")
    for name in ("value", "outcome"):
        assert summary.loc[name, ["ci_low", "ci_high"]].tolist() == pytest.approx(list(wilson))
        assert flocktui.load(folder)[name].mean().item() == trues / 7
        assert flocktui.table(folder)[name].dtype == "boolean"


def test_numbers_that_happen_to_be_0_and_1_make_no_share(tmp_path):
    write_plugin(tmp_path, "None if run == 0 else 1")
    folder, _ = store_study(tmp_path / "results", STUDY)
    assert pd.read_csv(folder / "summary.csv", index_col="indicator").ci_low["value"] == 1


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"indicator": "WORD"}, "line 3: the indicator value"),
        ({"indicator": "WORD", "of": "flight"}, "line 3: the indicator value"),
        ({"result": "WORD"}, "line 8: the result outcome"),
    ],
)
@pytest.mark.parametrize("first", [0, 7], ids=["one file", "the word in a file of its own"])
def test_a_word_among_numbers_is_refused(tmp_path, given, words, first):
    answer = "'n/a' if run == 7 else 2.5"
    write_plugin(tmp_path, **{key: text.replace("WORD", answer) for key, text in given.items()})
    if first:
        store_study(tmp_path / "results", STUDY, runs=first)
    message = rf"mine\.py, {words} gave both the word 'n/a' and the value 2\.5"
    with pytest.raises(ValueError, match=message):
        store_study(tmp_path / "results", STUDY)
    with pytest.raises(ValueError, match=message):
        flocktui.simulate(model="counted", birds=2, steps=2, runs=8, cores=1 + first)


def test_an_indicator_that_fails_on_an_early_frame_costs_only_its_panel(tmp_path):
    body = "followers = frame.follows >= 0\n    return frame.x[followers].max()"
    (tmp_path / "mine.py").write_text(f"{HEAD}@flocktui.indicator\ndef link(frame):\n    {body}")
    study = "plugins: [mine.py]\nruns: 2\nsweeps: {a: {birds: 3}}"
    folder, _ = store_study(tmp_path / "results", study, report=True)
    assert flocktui.load(folder).link.notnull().all()
    at_the_end, over_time = (
        FigureFile.read(folder / f"figures/{kind}-a.svg").panels for kind in ("sweep", "time")
    )
    assert ("link" in at_the_end, "link" in over_time, "leaders" in over_time) == (
        True,
        False,
        True,
    )
    assert (
        "The panel of link is left out, as it fails at step 0 in run 0 of large birds=3: "
        "mine.py, line 6: the indicator link: ValueError"
    ) in (folder / "report.html").read_text(encoding="utf-8")
