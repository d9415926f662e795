import pytest
import xarray as xr

import flocktui
from flocktui.engine.study.resolve import read_study
from flocktui.engine.support.inputs import InputError
from tests.conftest import ROOT
from tests.studies import store_study, study_from

CLEAN = "runs: 1000\nsweeps:\n  é:\n    model: large\n    search_angle: [170, 180]\n"


def paths(manifest):
    return [file.path for _, file in manifest.run_files()]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("1000", "1e3"),
        CLEAN.replace("1000", "1_000"),
        CLEAN.replace("1000", '"1000"'),
        CLEAN.replace("170", "170.0"),
        CLEAN.replace("170", "0170"),
        CLEAN.replace("170, 180", "180,170"),
        CLEAN.replace("[170, 180]", "{from: 170, to: 180, step: 10}"),
        CLEAN.replace("large", "Large"),
        CLEAN.replace("é", "e\N{COMBINING ACUTE ACCENT}"),
        CLEAN + "    memory: -0.0\n    optimal_spacing: \N{MINUS SIGN}5  # as in the paper\n",
        CLEAN.replace("    model: large", "    <<: {model: large, birds: 25}"),
        f"---\ntrajectories: All\n{CLEAN}\n\n",
    ],
)
def test_ordinary_files_give_the_same_study(tmp_path, text):
    assert study_from(tmp_path, text) == study_from(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "a study is a mapping"),
        ("runs: 5", "sweeps is empty, but must be one or more named sweeps"),
        ("sweps: {a: {}}", "Did you mean sweeps?"),
        ("birds: 5\nsweeps: {a: {}}", "birds is a parameter, so it belongs in a sweep"),
        ("runs: 1,000\nsweeps: {a: {}}", "no thousands separator"),
        ("runs: 1.000\nsweeps: {a: {}}", "runs is '1.000', but must be a whole number"),
        (
            "sweeps: {a: {steps: [1,000]}}",
            "1,000 reads as two numbers. Write numbers with no thous",
        ),
        ("sweeps: {a: {steps: [500, 1,500]}}", "1,500 reads as two numbers"),
        ("sweeps: {a: {steps: 2,000}}", "2,000 reads as two numbers"),
        ("runs: 5\t\nsweeps: {a: {}}", "Delete the tab"),
        ("name: a<b>\nsweeps: {a: {}}", "name is 'a<b>'"),
        ("sweeps: {a: {model: 'noisy:Noisy'}}", "model is 'noisy:Noisy', but"),
        ("sweeps: {a: {birds: {from: 5, to: 20, step: 10}}}", "miss 20. End at 15 or 25"),
        ("sweeps: {a: {birds: {from: 5, to: 20, count: 3}}}", "not all whole numbers"),
        ("sweeps: {a: {birds: {from: 5, to: 20}}}", "either step or count"),
        ("sweeps: {a: {birds: {from: 5, too: 20, step: 1}}}", "Did you mean to?"),
        ("sweeps: {a: {memory: {from: 0, to: 0.9, step: 1e-15}}}", "900,000,000,000,001 cells"),
        ("sweeps: {a: {memory: {from: 0, to: 0.9, step: 0}}}", "other than 0"),
        ("sweeps: {a: {cases: [{birds: 5}, {birds: 5.0}]}}", "cases 0 and 1 are the same"),
        ("sweeps: {a: {cases: [{birds: 5}], birds: 6}}", "birds is set twice"),
        (
            "sweeps: {a: {cases: [{birds: 5}, {region_depth: 2 px}]}}",
            "with case 1, region_depth='2 px': speed",
        ),
        (
            "sweeps: {a: {sample: {points: 1e9, ranges: {birds: {from: 1, to: 9}}}}}",
            "at most 1,000,000",
        ),
        (
            "sweeps: {a: {sample: {points: 4, ranges: {brids: {from: 1, to: 9}}}}}",
            "Did you mean birds?",
        ),
        (
            "sweeps: {a: {sample: {points: 4, ranges: {memory: {from: 0, to: 2}}}}}",
            "with memory=1.5",
        ),
        ("plugins: [gone.py]\nsweeps: {a: {}}", "gone.py is missing"),
        ("runs: 1000001\nsweeps: {a: {}}", "at most 1,000,000"),
        ("runs: 1\nruns: 2", "line 2: 'runs' is given twice (also on line 1)"),
        ("sweeps:\n\ta: {}", "line 2: not valid YAML"),
        ("name: é\nsweeps: {a: {}}".encode("latin-1"), "Save it as plain text in UTF-8"),
        ("runs:\xa05\nsteps: 5", "The file has non-breaking spaces"),
        ("name: ../up\nsweeps: {a: {}}", "name is '../up', but must be"),
        ("name: ..\nsweeps: {a: {}}", "name is '..', but must be"),
        ("sweeps: {/etc/x: {}}", "a name under sweeps is '/etc/x', but must be"),
        ("sweeps: {a: {}, A: {}}", "differs only in case"),
        ("sweeps: {a: [1]}", "a mapping of settings"),
        ("sweeps: {a: {brids: 5}}", "sweep a: 'brids' is not a known key. Did you mean birds?"),
        ("sweeps: {a: {birds: []}}", "birds is empty, but must be a value, or a list"),
        ("sweeps: {a: {birds: }}", "birds is empty"),
        ("sweeps: {a: {birds: [5, 5.0]}}", "birds lists 5 twice"),
        ("sweeps: {a: {memory: .nan}}", "memory is '.nan', but must be a number"),
        ("sweeps: {a: {seed: 1}}", "seed is set once"),
        ("sweeps: {a: {runs: [1, 2]}}", "runs is [1, 2], but must be a whole number"),
        ("sweeps: {a: {model: [large, small], clearance: 5}}", "Use two sweeps"),
        ("sweeps: {a: {model: [large, tiny]}}", "model is 'tiny', but must be large, small"),
        ("sweeps: {a: {birds: 1000, steps: 100000}}", "Set trajectories to 0"),
        (
            f"sweeps: {{a: {{birds: {list(range(1, 200))}, steps: {list(range(1, 200))}}}}}",
            "39,601 cells",
        ),
        (f"runs: 1e6\nsweeps: {{a: {{birds: {list(range(1, 22))}}}}}", "21,000,000 runs"),
    ],
)
def test_bad_files_are_refused_by_name(tmp_path, text, words):
    with pytest.raises(InputError) as error:
        study_from(tmp_path, text)
    assert str(error.value).startswith(f"{tmp_path / 'mine.yaml'}: ")
    assert words in str(error.value)


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        (
            {"search_angle": 181},
            "search_angle is 181, but must be a number, above 0 and at most 180.",
        ),
        ({"birds": 2.5}, "birds is 2.5, but must be a whole number"),
        ({"birds": "many"}, "birds is 'many', but must be a whole number"),
        ({"birds": 5001}, "at most 5,000"),
        ({"wingspan": 0}, "wingspan is 0, but must be a number, at least 0.001"),
        ({"memory": 1}, "below 1"),
        ({"gap_choice": "far"}, "must be nearest_visible or nearest"),
        ({"speed_change": 50}, "speed_change is 50, but must be below region_depth (50)"),
        ({"optimal_spacing": -26}, "optimal_spacing is -26, but must be at least -25"),
        ({"region_width": 2}, "optimal_spacing is -5, but must be at least -2"),
        ({"model": "small", "clearance": 56}, "clearance is 56, but must be at most 55"),
        ({"lateral_step": 10000}, "positions would lose precision"),
        (
            {"clearance": 5},
            "clearance is not a parameter of the model large, only of small or small_migrants.",
        ),
        ({"model": "reynolds", "view_weight": 1}, "only of flake"),
        ({"model": "fuzzy", "max_turn": -1}, "max_turn is -1, but must be a number, at least 0"),
        ({"start": {"x": [1, 2], "y": [1]}}, "one finite number in each for every bird"),
        ({"start": {"x": [1], "y": [1]}, "birds": 2}, "birds is 2, but must be 1, as in start"),
    ],
)
def test_python_and_files_refuse_in_the_same_words(tmp_path, parameters, words):
    with pytest.raises(ValueError) as in_python:  # noqa: PT011
        flocktui.simulate(**parameters)
    with pytest.raises(InputError) as in_file:
        study_from(tmp_path, f"sweeps: {{a: {parameters}}}")
    assert words in str(in_python.value)
    assert words in str(in_file.value)


@pytest.mark.parametrize("value", [True, None, float("nan"), float("inf"), [25], 1j])
def test_python_values_that_are_not_numbers(value):
    with pytest.raises(ValueError, match="birds is"):
        flocktui.simulate(birds=value)


def test_sweeps_that_share_a_cell_share_its_runs(tmp_path):
    text = "trajectories: 5\nsweeps: {a: {birds: [5, 6], runs: 10}, b: {birds: 5.0, runs: 1500}}"
    manifest = study_from(tmp_path, text)
    assert [(cell.runs, cell.trajectories) for cell in manifest.cells] == [(1500, 5), (10, 5)]
    names = [path.rsplit("/")[-1] for path in paths(manifest)]
    assert names == ["0000-0999-frames5.nc", "1000-1499-frames0.nc", "0000-0009-frames5.nc"]


def test_overrides_reach_into_sweeps(tmp_path):
    manifest = study_from(tmp_path, "sweeps: {a: {runs: 500, steps: [5, 6]}}", runs="20", steps="9")
    assert [(cell.runs, cell.setup.steps) for cell in manifest.cells] == [(20, 9)]
    with pytest.raises(InputError, match="--config: 'run' is not a known key"):
        study_from(tmp_path, CLEAN, run="20")


def test_the_limits_are_well_above_real_use(tmp_path):
    text = "runs: 1e6\ntrajectories: 0\nsweeps: {a: {birds: 1000, steps: 100000}}"
    assert len(paths(study_from(tmp_path, text))) == 1000


@pytest.mark.parametrize(("name", "cells"), [("thesis", 26), ("search-angle", 10), ("rivals", 72)])
def test_the_studies_that_come_with_flocktui(name, cells):
    assert len(read_study(ROOT / "config" / f"{name}.yaml").cells) == cells


def test_ranges_give_the_decimals_that_a_person_would_type(tmp_path):
    text = (
        "sweeps: {a: {memory: {from: 0, to: 0.7, step: 0.1}, birds: {from: 25, to: 5, count: 5}}}"
    )
    dimensions = study_from(tmp_path, text).sweeps["a"].dimensions
    assert dimensions == {
        "memory": [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7],
        "birds": [5, 10, 15, 20, 25],
    }


@pytest.mark.slow
def test_cases_and_points_are_dimensions_with_their_parameters_along_them(tmp_path):
    text = """
    runs: 2
    steps: 20
    sweeps:
      density: {cases: [{birds: 4, arena: 486}, {birds: 3, arena: 687}], search_angle: [170, 180]}
      which: {model: [large, small], sample: {points: 3, ranges: {birds: {from: 2, to: 9}}}}
    """
    folder, _ = store_study(tmp_path / "results", text)
    density, which = (
        xr.load_dataset(folder / f"sweeps/{name}.nc") for name in ("density", "which")
    )
    assert (density.leaders.dims, density.arena.dims) == (
        ("case", "search_angle", "run"),
        ("case",),
    )
    assert (which.leaders.dims, which.birds.dims) == (("model", "point", "run"), ("point",))
    for picked, sweep in (
        ({"case": 1, "search_angle": 170}, density),
        ({"point": 2, "model": "small"}, which),
    ):
        assert (
            flocktui.load(folder, **picked).compactness.values.tolist()
            == sweep.compactness.sel(picked).values.tolist()
        )
    with pytest.raises(ValueError, match="case is 2, but must be from 0 to 1"):
        flocktui.load(folder, case=2)
    assert flocktui.table(folder, sweep="density").case.tolist() == [0] * 4 + [1] * 4


def test_a_slow_cell_is_cut_into_many_files(tmp_path):
    text = "trajectories: 0\nsweeps: {a: {birds: [35, 5000]}}"
    assert [len(cell.files) for cell in study_from(tmp_path, text).cells] == [1, 1000]


def values_of(name, manifest):
    return [cell.parameters[name] for cell in manifest.cells]


@pytest.mark.slow
def test_a_parameter_has_the_type_that_the_sweeps_own_model_gives_it(tmp_path):
    @flocktui.model("brood")
    class Brood(flocktui.LargeBirds):
        young: float = flocktui.parameter(0, ge=0, le=1)  # the migrants' is a whole number

    def young(design):
        return values_of("young", study_from(tmp_path, f"sweeps: {{a: {{{design}}}}}"))

    quarters = "young: {from: 0, to: 1, step: 0.25}"
    assert young(f"model: brood, {quarters}") == [0, 0.25, 0.5, 0.75, 1]
    assert young(f"cases: [{{model: brood}}], {quarters}") == [0, 0.25, 0.5, 0.75, 1]
    sample = "sample: {points: 8, ranges: {young: {from: 0, to: 1}}}"
    assert isinstance(young(f"model: brood, {sample}")[0]["to"], float)
    assert isinstance(young(f"model: migrants, {sample}")[0]["to"], int)
