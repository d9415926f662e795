"""What the report says of how real birds follow each other."""

import re

import numpy as np
import pytest

from flocktui.engine.api.read_tracks import observed_run
from flocktui.engine.report.real_birds.dynamics_sentences import paragraphs
from tests.engine.indicators.planted import planted_v, table_of, with_noise
from tests.engine.plugins.examples import blocks
from tests.studies import store_study


def flock(seconds, sd=0.05, **truth):
    rng = np.random.default_rng(1)
    return table_of(with_noise(rng, planted_v(rng, seconds, birds=9, **truth), sd))


def said(table):
    return " ".join(paragraphs(observed_run(table, {"wingspan": 1.4, "scale": 1})))


@pytest.mark.parametrize(
    ("gain", "finding"),
    [(1.15, "So swings grow"), (1, "cannot tell whether swings grow"), (0.85, "So swings shrink")],
)
def test_it_finds_a_planted_gain_and_no_other(gain, finding):
    words = said(flock(120, gain=gain))
    assert finding in words
    assert re.search(r"by 0.1[12]\d s \(0.\d+ to 0.\d+\). Its travel time .* is 0.115", words)
    assert "The lag is no reaction time" in words


@pytest.mark.parametrize(
    ("table", "words", "left_out"),
    [
        (lambda: flock(3), "no measures of dynamics. No two birds fly together for 5 s", "lag"),
        (lambda: flock(6), "too short for intervals", "("),
        (lambda: flock(10), "misses about one time in five", "too short"),
        (lambda: flock(30, sd=0), "no jitter or jitter_time. These tracks were smoothed", "fades"),
        (
            lambda: flock(30, sway=0),
            "no follow_lag, sway_gain or turning. Neighbours swing",
            "times",
        ),
    ],
)
def test_it_says_what_a_flight_cannot_tell(table, words, left_out):
    text = said(table())
    assert words in text
    assert left_out not in text


@pytest.mark.slow
def test_the_report_has_the_sentences_the_figure_and_the_watts(tmp_path):
    flock(30).to_csv(tmp_path / "geese.csv", index=False)
    study = "tracks: {geese: {files: geese.csv, species: white_fronted_goose}}"
    folder, _ = store_study(tmp_path / "results", study, report=True)
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert page.count("The lag is no reaction time") == 2  # in the answer, and in its section
    assert re.search(r"The saving is \d.\d+ W", page)
    assert "Lag and travel time" in (folder / "figures/dynamics-geese.svg").read_text("utf-8")
    table = (folder / "tables/real-birds.csv").read_text(encoding="utf-8")
    assert re.search(r"Lag behind the bird ahead \(s\),0.1\d+ \(0.\d+ to 0.\d+\)", table)


@pytest.mark.parametrize(("page", "printed"), [("flight.md", "sway_gain"), ("dynamics.md", ".")])
def test_the_manuals_examples_run(page, printed, capsys):
    exec(blocks(page, "python")[-1], {})
    output = capsys.readouterr().out
    assert printed in output
    assert "nan" not in output.lower()
