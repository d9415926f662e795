"""Figures are drawn once, hold up under long names, and can be had at any width."""

import re
from itertools import combinations

import numpy as np
import pytest
from matplotlib.collections import PolyCollection
from matplotlib.text import Text
from PIL import Image

from flocktui.engine.report import build
from flocktui.engine.report.build import FigureFile
from flocktui.engine.report.figures.label_layout import lay_out
from flocktui.engine.report.figures.render import drawn
from flocktui.engine.store.results import Results
from flocktui.engine.workflow.report_parts import REPORT_PARTS
from tests.conftest import DATA
from tests.flocktui.test_commands import command
from tests.studies import store_study

SMALL = "runs: 3\nsteps: 300\nindicators: [compactness, depth]\nsweeps:\n  a: {birds: [4, 6]}\n"
LONG_NAMES = """
import numpy as np, flocktui

@flocktui.model("cautious")
class Cautious(flocktui.LargeBirds):
    title = "Cautious large birds with a very long title indeed"
    probability_of_looking_over_the_shoulder: float = flocktui.parameter(
        0.5, "The probability that a bird looks over its shoulder before it moves")
    sensitivity_to_the_calls_of_neighbours: float = flocktui.parameter(
        0.5, "Sensitivity to the calls of its nearest neighbours in the flock")

@flocktui.indicator(unit="length")
def breadth_of_the_whole_formation_from_wing_tip_to_wing_tip(frame):
    return np.ptp(frame.x)
"""
CROWDED = """
plugins: [long.py]
runs: 3
steps: 100
indicators: [breadth_of_the_whole_formation_from_wing_tip_to_wing_tip, formation, leaders, depth_sd]
sweeps:
  sampled:
    model: cautious
    sample:
      points: 16
      ranges:
        birds: {from: 5, to: 9}
        search_angle: {from: 150, to: 180}
        region_depth: {from: 30, to: 90}
        memory: {from: 0, to: 0.7}
        arena: {from: 500, to: 900}
        body_length: {from: 0, to: 9}
        probability_of_looking_over_the_shoulder: {from: 0, to: 1}
        sensitivity_to_the_calls_of_neighbours: {from: 0, to: 1}
  many:
    model: cautious
    birds: [5, 6, 7, 8]
    gap_choice: [nearest_visible, nearest]
    probability_of_looking_over_the_shoulder: [0.125, 0.25, 0.5]
    sensitivity_to_the_calls_of_neighbours: [0.125, 0.25]
  words:
    model: cautious
    birds: 6
    start: [random, circle, line]
    probability_of_looking_over_the_shoulder: [0.1, 0.9]
  cases:
    cases:
      - {model: large, birds: 10, gap_choice: nearest_visible, arena: 486}
      - {model: migrants, birds: 7, gust: 0.3, update: asynchronous}
"""


def pictures_of(results):
    return build.pictures_of(build.outlines_of(build.applicable(results, REPORT_PARTS)).values())


def misplaced_texts(figure):
    """The texts that leave the figure, and the pairs of level or upright ones that overlap."""
    lay_out(figure)
    boxes, draw = [], Text.draw

    def note(text, renderer):
        if text.get_visible() and text.get_text().strip():
            boxes.append((text, text.get_window_extent(renderer).padded(-0.012 * figure.dpi)))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Text, "draw", note)
        figure.draw_without_rendering()
    assert Text.draw is draw
    outside = [
        text for text, box in boxes if (box.min < 0).any() or (box.max > figure.bbox.max).any()
    ]
    square = [(text, box) for text, box in boxes if text.get_rotation() % 90 == 0]
    pairs = [(a, b) for (a, one), (b, other) in combinations(square, 2) if one.overlaps(other)]
    return [text.get_text() for text in outside] + [(a.get_text(), b.get_text()) for a, b in pairs]


@pytest.mark.slow
@pytest.mark.parametrize("inches", [None, 3.5])
def test_no_label_overlaps_another_or_is_clipped(tmp_path, inches):
    (tmp_path / "long.py").write_text(LONG_NAMES)
    results = Results(*store_study(tmp_path / "results", CROWDED))
    for picture in pictures_of(results):
        with drawn(results, picture, width=inches) as drawing:
            assert misplaced_texts(drawing.figure) == [], picture.file


def test_no_band_or_bar_shows_an_impossible_value(tmp_path):
    study = "runs: 3\nindicators: [leaders, line_share]\n"
    study += "sweeps: {a: {birds: 15, search_angle: [120, 170]}}"
    results = Results(*store_study(tmp_path / "results", study))
    for picture in pictures_of(results)[1:]:
        for panel, (least, most) in {"leaders": (1, 15), "line_share": (0, 1)}.items():
            with drawn(results, picture, panel) as drawing:
                (axes,) = drawing.figure.axes
                assert any(isinstance(one, PolyCollection) for one in axes.collections) == (
                    picture.file == "time-a"
                )
                ends = np.concatenate(
                    [path.vertices[:, 1] for one in axes.collections for path in one.get_paths()]
                )
                assert least <= ends.min() < ends.max() <= most
                assert "3 runs" in picture.caption + " ".join(drawing.remarks)


def test_only_figures_whose_data_changed_are_drawn_again(tmp_path, monkeypatch):
    drawn_now, draw = [], build.draw_figure
    monkeypatch.setattr(
        build, "draw_figure", lambda *given: (drawn_now.append(given[1].file), draw(*given))
    )

    def drawn_for(study, results="results"):
        drawn_now.clear()
        (tmp_path / results).mkdir(exist_ok=True)
        return store_study(tmp_path / results / "results", study, report=True)[1].derived, set(
            drawn_now
        )

    made, first = drawn_for(SMALL)
    assert first == {"endings", "sweep-a", "time-a"}
    assert sorted(name for name in made if name.startswith("figures")) == [
        f"figures/{name}.svg" for name in sorted(first)
    ]
    longer = SMALL + "  b: {birds: 5}\n"
    made, second = drawn_for(longer)
    assert second == {"endings", "sweep-b", "time-b"}
    assert made == drawn_for(longer, "afresh")[0]
    (tmp_path / "results/results/mine/figures/time-b.svg").write_text("<svg>edited</svg>")
    assert drawn_for(longer.replace("[4, 6]", "[6, 7]"))[1] == {
        "endings",
        "sweep-a",
        "time-a",
        "time-b",
    }


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return store_study(tmp_path_factory.mktemp("figures") / "results", SMALL, report=True)[0]


def test_a_figure_or_a_panel_at_a_journals_width(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "sweep-a: compactness depth\n" in command("figure", folder)
    command("figure", folder, "sweep-a/depth")
    command("figure", folder, "sweep-a", "--width", "double", "-o", "wide.pdf")
    command("figure", folder, "endings/b", "--width", "120mm", "-o", "one.png")
    for name, millimetres in {"sweep-a-depth.pdf": 89, "wide.pdf": 183}.items():
        points = re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", (tmp_path / name).read_bytes())[1]
        assert float(points) * 25.4 / 72 == pytest.approx(millimetres)
    with Image.open("one.png") as image:
        assert image.width / image.info["dpi"][0] * 25.4 == pytest.approx(120, abs=0.1)
    assert "sweep-a-depth-2.pdf" in command("figure", folder, "sweep-a/depth")


@pytest.mark.slow
def test_all_figures_and_panels_also_of_an_earlier_format(folder, tmp_path):
    command("figure", folder, "--all", "--panels", "-o", tmp_path / "new")
    panels = FigureFile.read(folder / "figures/time-a.svg").panels
    assert sorted(one.stem for one in (tmp_path / "new/time-a").iterdir()) == sorted(panels)
    command("figure", DATA / "format-1", "--all", "-o", tmp_path / "1")
    said = command("figure", DATA / "format-2", "--all", "-o", tmp_path / "2", status=1)
    assert "real-indicators is not drawn, as it measures climb" in said
    assert (tmp_path / "1/endings.pdf").exists()
    assert (tmp_path / "2/real-frames.pdf").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("sweep-b", "not a figure of this study. Did you mean sweep-a"),
        ("sweep-a/leaders", "the panel is 'leaders', but must be compactness or depth"),
        ("sweep-a --width 3", "from 50 to 500 millimetres"),
        ("sweep-a -o a.jpg", "must be pdf, png or svg"),
        ("--all -o a.pdf", "a folder, for several files"),
        ("sweep-a -o FOLDER/figures/sweep-a.svg", "which is an input"),
    ],
)
def test_bad_input(folder, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    assert message in command(
        "figure", folder, *words.replace("FOLDER", str(folder)).split(), status=1
    )
    assert not list(tmp_path.iterdir())


def test_a_figure_that_runs_a_plugin_needs_the_one_that_made_it(tmp_path, forget_plugins):
    plugin = "import flocktui\n@flocktui.indicator\ndef span(frame): return frame.x.std()"
    (tmp_path / "own.py").write_text(plugin)
    study = (
        "plugins: [own.py]\nruns: 2\nsteps: 50\nindicators: [span, depth]\nsweeps: {a: {birds: 4}}"
    )
    folder, _ = store_study(tmp_path / "results", study, report=True)
    forget_plugins()
    (tmp_path / "own.py").write_text(plugin.replace("std", "var"))
    call = ["figure", folder, "time-a", "-o", tmp_path / "a.svg"]
    for options in ([], ["--plugin", tmp_path / "own.py"]):
        advice = command(*call, *options, status=1).partition(" give ")[2].split()
        forget_plugins()
    command(*call, *advice)
    assert "Span" in (tmp_path / "a.svg").read_text()
