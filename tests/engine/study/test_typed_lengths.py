"""A length may be typed with its unit, and a bare one that is absurd in px is refused."""

import numpy as np
import pytest
import xarray as xr

import flocktui
from flocktui.data.assignments import amended
from tests.engine.analyses.planted import write_flight
from tests.studies import store_study, study_from

TRACKS = "tracks: {geese: {files: geese.csv, wingspan: 1.4}}\n"


@pytest.fixture
def home(tmp_path):
    write_flight(tmp_path / "geese.csv", [0, 1, -1, 2], [0, -1, -1, -2])
    return tmp_path


def files(home, text):
    return study_from(home, TRACKS + text).stored_files()


@pytest.mark.parametrize(
    ("typed", "bare"),
    [
        ("region_depth: 2.4 wingspans", "region_depth: 120"),
        (
            "region_depth: 100px, optimal_spacing: -0.1 Wingspans",
            "region_depth: 100, optimal_spacing: -5",
        ),
        ("wingspan: 40 px, region_depth: 1 wingspan", "wingspan: 40, region_depth: 40"),
        ("region_depth: [1 wingspans, 75 px, 100]", "region_depth: [50, 75, 100]"),
        (
            "region_depth: {from: 1 wingspans, to: 2 wingspans, count: 3}",
            "region_depth: [50, 75, 100]",
        ),
        (
            "optimal_spacing: {from: 0, to: 1 wingspans, step: 0.5 wingspans}",
            "optimal_spacing: [0, 25, 50]",
        ),
        (
            "model: flake, avoid_radius: 10, copy_radius: 3 wingspans",
            "model: flake, avoid_radius: 10, copy_radius: 30",
        ),
        (
            "sample: {points: 4, ranges: {arena: {from: 2 wingspans, to: 8 wingspans}}}",
            "sample: {points: 4, ranges: {arena: {from: 100, to: 400}}}",
        ),
    ],
)
def test_a_sweep_has_the_same_runs_as_with_bare_numbers(home, typed, bare):
    assert files(home, f"sweeps: {{a: {{{typed}}}}}") == files(home, f"sweeps: {{a: {{{bare}}}}}")


def test_beside_real_birds_a_fit_and_the_lengths_take_metres(home):
    fit = "analyses: {{a: {{fit: geese, region_width: {}, "
    fit += "ranges: {{region_depth: {{from: {}, to: {}}}}}}}}}"
    assert files(home, fit.format("70 cm", "1.4 m", "7 m")) == files(home, fit.format(25, 50, 250))
    study = "sweeps: {{a: {{}}}}\nlengths: {{region_depth: {}}}"
    spaces = [
        [cell.space for cell in study_from(home, TRACKS + study.format(depth)).cells]
        for depth in (100, "2 wingspans", "2.8 m")
    ]
    assert spaces[0] == spaces[1] == spaces[2]
    assert [space["region_depth"] for space in spaces[0]] == pytest.approx([100, 2.8])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sweeps: {a: {region_depth: 2.6 m}}", "is 2.6 m, but m cannot be .* in px or wingspans"),
        ("sweeps: {a: {region_depth: 2 s}}", "s is no unit of length"),
        ("sweeps: {a: {memory: 2 px}}", "memory is '2 px', but must be a number"),
        ("sweeps: {a: {wingspan: 2 wingspans}}", "Give it in px."),
        ("sweeps: {a: {wingspan: 0, arena: 2 wingspans}}", "wingspan is 0"),
        ("sweeps: {a: {model: flake, avoid_radius: 2 wingspans}}", "sets the model's own unit"),
        ("sweeps: {a: {arena: {from: 1, to: 9 wingspans, count: 2}}}", "the same unit"),
        ("sweeps: {a: {wingspan: [40, 50], arena: [2 wingspans, 3 wingspans]}}", "Use cases"),
        (
            "sweeps: "
            "{a: {wingspan: [40, 50], sample: {points: 2, "
            "ranges: {arena: {from: 2 wingspans, to: 3 wingspans}}}}}",
            "come out otherwise",
        ),
        (
            "analyses: "
            "{a: {maximize: depth, arena: 9 wingspans, ranges: {wingspan: {from: 40, to: 60}}}}",
            "arena cannot be in wingspans while the wingspan has a range",
        ),
        ("sweeps: {a: {}}\nlengths: {reach: 2 m}", "nothing says how long a px is"),
        ("sweeps: {a: {reach: {from: '1,5 m', to: 2 m, count: 2}}}", "from is '1,5 m', but must"),
        ("sweeps: {a: {steps: {from: 9 ms, to: 2 s, count: 2}}}", "only a length takes a unit"),
        ("sweeps: {a: {region_depth: 6}}", 'region_depth is 6, which is very short in px.*"6 px"'),
        ("sweeps: {a: {region_depth: {from: 4, to: 8, step: 2}}}", "region_depth is 8, which"),
        (
            "analyses: {a: {maximize: depth, ranges: {region_depth: {from: 4, to: 7}}}}",
            "is 7, which",
        ),
        ("sweeps: {a: {}}\nlengths: {region_depth: 6}", "region_depth is 6, which is very short"),
    ],
)
def test_refusals(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        study_from(tmp_path, text)


@pytest.mark.parametrize(
    "sweep",
    [
        "region_depth: 6 px",
        "region_depth: {from: 5, to: 50, step: 45}",
        "sample: {points: 2, ranges: {region_depth: {from: 5, to: 50}}}",
        "wingspan: 5, body_length: 0.9, optimal_spacing: -0.5, region_depth: 5",
    ],
)
def test_short_lengths_that_are_plainly_meant(tmp_path, sweep):
    assert study_from(tmp_path, f"sweeps: {{a: {{{sweep}}}}}").cells


def test_python_and_the_terminal_take_and_refuse_the_same():
    with pytest.raises(ValueError, match=r"^wingspan is 1\.4, which is very short in px"):
        flocktui.simulate(wingspan=1.4)
    with pytest.raises(ValueError, match="region_depth is 6, which"):
        amended(None, "region_depth=6")
    confirmed = amended(amended(None, "birds=3 steps=9 region_depth=6 px"), "seed=2")
    assert confirmed.setup.parameters["region_depth"] == 6
    run = flocktui.simulate(birds=3, steps=9, region_depth="0.12 wingspans", seed=2, run=0)
    xr.testing.assert_identical(eval(confirmed.python()), run)


def test_stored_runs_are_found_by_a_length_in_any_unit(tmp_path):
    text = "runs: 1\nsteps: 2\nsweeps: {a: {birds: 2, region_depth: [50, 100]}}"
    folder, _ = store_study(tmp_path / "results", text)
    assert flocktui.table(folder, region_depth="2 wingspans").region_depth.tolist() == [100]
    assert flocktui.load(folder, region_depth="1 wingspan").identical(flocktui.load(folder))


def test_tracks_and_measuring_take_lengths_with_units(home):
    geese = flocktui.read_tracks(home / "geese.csv", wingspan="140 cm", reach="2 wingspans")
    assert geese.identical(flocktui.read_tracks(home / "geese.csv", wingspan=1.4, reach=2.8))
    for depth, leaders in (("0.9 wingspans", 4), ("150 cm", 1)):
        assert flocktui.measure(geese, region_depth=depth).leaders[0] == leaders
    x, y = np.array([[0, 45, -45], [0, -80, -80]])
    assert flocktui.measure(x, y, region_depth="2 wingspans").leaders == 1
    assert flocktui.measure(x / 40, y / 40, wingspan="1.25 m", region_depth="190 cm").leaders == 3
    assert (
        flocktui.measure(x, y, wingspan=50, model="large", region_depth="2 wingspans").leaders == 1
    )
    for keywords, message in (
        ({"reach": "2 m"}, "m cannot be converted here"),
        ({"wingspan": 50, "reach": "2 m"}, "the positions have no unit"),
        ({"wingspan": "50 cm"}, "the positions have no unit"),
    ):
        with pytest.raises(ValueError, match=message):
            flocktui.measure(x, y, **keywords)
