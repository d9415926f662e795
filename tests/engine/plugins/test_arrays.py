"""Indicators with a value for each bird, or for each pair."""

import io

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import flocktui
from flocktui.data.replay import Replay
from flocktui.engine.api.read_tracks import observed_run
from flocktui.engine.simulation import batches
from flocktui.engine.store.results import find_stored
from flocktui.engine.store.run_files import write_measures
from tests.engine.tracks.flights import flight
from tests.flocktui.terminal import asynchronous, browsing
from tests.flocktui.test_commands import command
from tests.studies import plan_for, run_file, store_study

PLUGIN = '''
import numpy as np, flocktui

@flocktui.indicator(per="bird", unit="length", format=".0f")
def behind(frame):
    """Behind the front"""
    return frame.y.max() - frame.y

@flocktui.indicator(per="bird")
def wing(frame):
    return [None if np.isnan(one) else "left" if one > 0 else "right" for one in frame.across]

@flocktui.indicator(per="pair", unit="length", format=".0f")
def ahead(frame):
    """Ahead"""
    return frame.y - frame.y[:, None]

@flocktui.indicator(of="flight", per="bird")
def ever_leads(flight):
    return (flight.follows == -1).any(axis=1)
'''
STUDY = "plugins: [own.py]\nruns: 3\nsteps: 400\ntrajectories: 1\nsweeps: {a: {birds: [5, 7]}}\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "own.py").write_text(PLUGIN)
    return store_study(tmp_path / "results", STUDY)[0]


def test_they_are_stored_and_loaded_without_their_plugin(folder, forget_plugins):
    simulated = flocktui.simulate(birds=5, steps=400, runs=3)
    forget_plugins()
    loaded = flocktui.load(folder, birds=5)
    xr.testing.assert_identical(loaded, simulated)
    assert (loaded.behind.dims, loaded.ahead.dims) == (("run", "bird"), ("run", "bird", "other"))
    y = loaded.y_final
    np.testing.assert_array_equal(loaded.behind, y.max("bird") - y)
    np.testing.assert_array_equal(loaded.ahead.sel(bird=1, other=3), y[:, 3] - y[:, 1])
    assert ((loaded.wing == "") == (loaded.follows == -1)).all()
    assert loaded.ever_leads.dtype == bool
    plain = xr.load_dataset(run_file(folder.parent, "large-birds_5-steps_400", "measures"))
    xr.testing.assert_equal(plain.ahead, loaded.ahead.drop_vars(["space", "join_guard"]))


def test_they_are_exported(folder, tmp_path):
    loaded = flocktui.load(folder, birds=7)
    assert "behind" not in flocktui.table(folder)
    birds = pd.read_csv(io.StringIO(command("export", folder, "--per", "bird")))
    assert len(birds) == 3 * (5 + 7)
    assert birds[birds.birds == 7].behind.tolist() == pytest.approx(loaded.behind.values.ravel())
    pairs = flocktui.table(folder, per="pair", birds=7).set_index(["run", "bird", "other"])
    np.testing.assert_array_equal(pairs.ahead.to_xarray(), loaded.ahead)
    frames = pd.read_csv(io.StringIO(command("export", folder, "--birds", 7, "--run", 2)))
    assert frames[frames.time == 400].behind.tolist() == pytest.approx(loaded.behind[2].values)
    assert frames[frames.time == 400].follows.tolist() == loaded.follows[2].values.tolist()


@pytest.mark.parametrize("name", ["behind", "ahead", "follows", "ever_leads"])
def test_verify_finds_one_wrong_value(folder, name):
    assert "Differing: 0." in command("verify", folder)
    stored = find_stored(folder, {"birds": 5})
    (file,) = stored.cell.files
    values = stored.values(with_arrays=True)
    values.columns[name][1, 2] = values.columns[name][1, 2] == 0
    write_measures(folder / file.measures, stored.header(file), stored.final_states([file]), values)
    assert f"run 1 DIFFERS in {name}\n" in command("verify", folder, status=1)


def test_real_birds_have_names_and_absent_ones_no_value(tmp_path):
    (tmp_path / "own.py").write_text(PLUGIN)
    table = flight(birds=5)
    table.loc[table.bird == "b3", ["x", "y"]] = 0.0  # it never takes off
    table.to_csv(tmp_path / "geese.csv", index=False)
    study = "plugins: [own.py]\ntracks: {geese: {files: geese.csv, wingspan: 1.4}}"
    folder, _ = store_study(tmp_path / "results", study, report=True)
    geese = flocktui.load(folder)
    assert geese.other.values.tolist() == [f"b{bird}" for bird in range(5)]
    assert set(geese.follows.values) <= {"", "b0", "b1", "b2", "b4"}
    for name in ("behind", "ever_leads", "bird_drag_saving"):
        assert geese[name].isnull().values.tolist() == [False, False, False, True, False]
    assert geese.ahead.count() == 16
    np.testing.assert_allclose(geese.ahead, flocktui.measure(geese).ahead.mean("time"), atol=1e-9)
    assert "Differing: 0." in command("verify", folder)


@pytest.mark.parametrize(
    ("per", "value", "words"),
    [
        ('"bird"', "frame.x[1:]", r"gave an array of shape \(4,\), but must give .* \(5,\)"),
        ('"bird"', "1.5", r"gave 1.5, but must give an array of shape \(5,\)"),
        ('"pair"', "frame.x", r'shape \(5, 5\).* add per="bird"'),
        ('"flock"', "frame.x", r'must give one finite number.* add per="bird"'),
        ('"bird"', "frame.x + np.inf", "an infinite value"),
        ('"bird"', '["a", 1, 2, 3, 4]', "both words and the value"),
        ('"pair"', 'np.full((5, 5), "a")', "words, but must give numbers"),
        ('"birds"', "frame.x", "per is 'birds', but must be flock, bird or pair"),
    ],
)
def test_a_wrong_array_is_refused_before_any_job(tmp_path, per, value, words):
    plugin = f"import numpy as np, flocktui\n@flocktui.indicator(per={per})\ndef own(frame):\n"
    (tmp_path / "own.py").write_text(f"{plugin}    return {value}\n")
    with pytest.raises(ValueError, match=rf"own\.py, line 2: .*{words}"):
        plan_for(tmp_path / "results", STUDY)
    assert not (tmp_path / "results").exists()


def test_simulate_refuses_a_wrong_array_early(monkeypatch):
    @flocktui.indicator(per="bird")
    def short(frame):
        return frame.x[1:]

    flown, fly_run = [], batches.fly_run
    monkeypatch.setattr(
        batches, "fly_run", lambda *one, **others: flown.append(1) or fly_run(*one, **others)
    )
    with pytest.raises(ValueError, match="but must give an array of shape"):
        flocktui.simulate(runs=100_000, trajectories=0)
    assert len(flown) <= 201


def test_too_many_pairs_are_refused(tmp_path):
    (tmp_path / "own.py").write_text(PLUGIN)
    with pytest.raises(ValueError, match="ahead would have 250,000,000 values"):
        plan_for(tmp_path / "results", "plugins: [own.py]\nsweeps: {a: {birds: 500}}")


@pytest.mark.parametrize("has_plugin", [True, False])
@pytest.mark.slow
@asynchronous
async def test_the_player_labels_birds_by_them(folder, forget_plugins, has_plugin):
    run = flocktui.load(folder, birds=5, run=0)
    remark = "" if has_plugin else ", as stored for the run"
    if not has_plugin:
        forget_plugins()
    async with browsing(folder, (120, 40)) as terminal:
        await terminal.play()
        await terminal.press("a")
        await terminal.shows("Induced drag saved by each bird")
        for saving in run.bird_drag_saving.values:
            assert f"{saving:.0%}" in terminal.sky()
        await terminal.press(*"aaaaaa")
        await terminal.shows(rf"Behind the front{remark} \(px\) 0 to {run.behind.max().item():.0f}")
        assert {f"{one:.0f}" for one in run.behind.values} <= set(terminal.sky().split())
        await terminal.press(*"aa")
        await terminal.shows("press b to select a bird")
        await terminal.press("b")
        await terminal.shows("from the selected bird")
        leftmost = run.ahead[run.x_final.argmin("bird")].values
        assert {f"{one:.0f}" for one in leftmost} <= set(terminal.sky().split())


@pytest.mark.parametrize("convert", [lambda table: table, xr.DataArray], ids=["pandas", "xarray"])
@pytest.mark.slow
def test_labelled_values_go_by_their_labels(convert):
    @flocktui.indicator(per="bird")
    def rank(frame):
        return convert(pd.Series(frame.y, frame.number).sort_values().rank())

    @flocktui.indicator(per="pair")
    def ahead(frame):
        return convert(pd.DataFrame(frame.y - frame.y[:, None]).iloc[::-1, [1, 2, 0]])

    @flocktui.indicator
    def nothing(frame):
        return pd.NA

    measured = flocktui.measure([0, np.nan, 45, 90], [0, np.nan, -30, 20])
    np.testing.assert_array_equal(measured["rank"], [2, np.nan, 1, 3])
    np.testing.assert_array_equal(measured.ahead[0], [0, np.nan, -30, 20])
    assert np.isnan(measured.nothing)


def test_the_player_survives_words_and_numbers_from_flocks_of_different_sizes():
    @flocktui.indicator
    def muddled(frame):
        return "few" if len(frame.x) < 5 else 1

    table = flight(birds=5)
    run = observed_run(table[(table.bird != "b4") | (table.time < 4)], {"wingspan": 1.4})
    replay = Replay(run).prepare()
    assert "gave both the word 'few' and the value 1" in replay.remark
    assert "leaders" in replay.series[1]
