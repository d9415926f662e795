"""A model in metres and seconds is labelled, measured and played in those."""

import re

import numpy as np
import pytest
import xarray as xr

import flocktui
from tests.engine.analyses.planted import write_flight
from tests.engine.plugins.examples import ECHELON, blocks
from tests.flocktui.test_commands import command
from tests.studies import store_study, study_from

PLUGIN = """
import numpy as np

import flocktui


@flocktui.model("weaving")
class Weaving(flocktui.Model):
    \"""An echelon that flies along +y. Each bird turns `lag` after the bird ahead.\"""

    length_unit, time_unit, interval = "metres", "s", 0.1
    variables = {"gap": flocktui.Variable("Gap", "length")}

    wingspan: float = 1.4
    behind: float = flocktui.parameter(2, "Distance behind", unit="length")
    lag: float = flocktui.parameter(0.3, "Lag", unit="time")

    def space(self):
        return flocktui.Space(self.wingspan, 1.5 * self.wingspan, 4 * self.wingspan, 14)

    def fly(self, streams, keep_frames):
        place = np.arange(self.birds)[:, None]
        time = self.interval * np.arange(self.steps + 1)
        heading = np.pi / 2 + 0.5 * np.sin(np.pi / 2 * (time - self.lag * place))
        behind = self.behind + 0.01 * streams.flight.normal()
        x, y = 1.2 * place + 0 * time, 17 * time - behind * place
        results = {"gap": behind, "stable": True, "stabilization_time": 3}
        return flocktui.Flight(x, y, heading=heading, results=results)


@flocktui.model("small_scale")
class SmallScale(flocktui.Model):
    length_unit, time_unit = "cm", "ms"

    wingspan: float = 140
    interval: float = 100

    def space(self):
        return flocktui.Space(self.wingspan, 210, 560)

    def fly(self, streams, keep_frames):
        place = np.arange(self.birds)[:, None] + np.zeros(self.steps + 1)
        return flocktui.Flight(120 * place, -200 * place)
"""
STUDY = """
plugins: [mine.py]
runs: 3
steps: 40
sweeps:
  metres: {model: weaving, birds: 3, behind: [2, 3]}
  mixed: {model: [large, weaving], birds: 3}
"""


@pytest.fixture
def models():
    exec(compile(PLUGIN, "<cell>", "exec"), {"__name__": "__main__"})


def units_of(dataset, *names):
    return [dataset[name].attrs["units"] for name in names]


def test_runs_and_their_indicators_have_the_models_units(models):
    names = ["compactness", "turn_delay"]
    run = flocktui.simulate(model="weaving", birds=3, steps=200, run=0, indicators=names)
    assert units_of(run, "x", "time", "gap", *names) == ["m", "s", "m", "m", "s"]
    assert run.time.values[:3].tolist() == [0, 0.1, 0.2]
    assert run.stabilization_time.item() == pytest.approx(0.3)
    assert run.turn_delay.sel(bird=0, other=1).item() == pytest.approx(0.3, abs=0.01)
    again = flocktui.measure(run, indicators=names)
    assert units_of(again, *names) == ["m", "s"]
    assert again.turn_delay.equals(run.turn_delay)
    assert again.compactness[-1] == run.compactness
    halved = flocktui.measure(run.isel(time=slice(None, None, 2)), indicators=names)
    assert halved.turn_delay.sel(bird=0, other=1).item() == pytest.approx(0.3, abs=0.01)


def test_a_model_in_metres_is_not_taken_for_real_birds(models):
    run = flocktui.simulate(model="small_scale", birds=3, steps=4, interval=50, run=0)
    assert (run.time.values[-1], *units_of(run, "time")) == (200, "ms")
    end = flocktui.measure(run.isel(time=-1))  # real birds would need their headings
    assert (end.formation.item(), *units_of(end, "compactness")) == ("echelon", "cm")
    plain = flocktui.measure(run.x.values[:, 0], run.y.values[:, 0], model="small_scale")
    assert units_of(plain, "compactness") == ["cm"]
    assert flocktui.measure(run.isel(time=-1), model="large").leaders == 3  # its regions are short


@pytest.mark.slow
def test_a_study_labels_its_files_tables_and_figures(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    folder, _ = store_study(tmp_path / "results", STUDY, report=True)
    run = flocktui.load(folder, model="weaving", behind=3, run=0)
    assert (run.time.values[-1], *units_of(run, "x", "time", "compactness")) == (4, "m", "s", "m")
    assert units_of(xr.load_dataset(folder / "sweeps/metres.nc"), "behind", "gap") == ["m", "m"]
    assert "Time (s)" in (folder / "figures/time-metres.svg").read_text()
    assert "Compactness (m)" in (folder / "figures/sweep-metres.svg").read_text()
    assert "Compactness" not in (folder / "figures/sweep-mixed.svg").read_text()
    effects = (folder / "tables/effects.csv").read_text().splitlines()
    assert not [row for row in effects if row.startswith("mixed") and "ompactness" in row]
    assert "| m, s |" in (folder / "tables/means.md").read_text()
    units = flocktui.table(folder).groupby("model")[["length_unit", "time_unit"]].first()
    assert units.values.tolist() == [["px", "steps"], ["m", "s"]]
    with pytest.raises(ValueError, match="give compactness in m and px"):
        flocktui.compare(folder, "compactness", model=["large", "weaving"])
    shown = command("show", folder, "--model", "weaving", "--behind", 3, "--time", 1.5)
    assert "1.5 of 4.0 s, stable from 0.3 s" in shown
    assert " px" not in shown
    assert re.search(r"compactness +6\.\d m", shown)


def test_candidates_in_any_units_are_compared_in_wingspans(models, tmp_path):
    write_flight(tmp_path / "flock.csv", np.arange(4) * 1.2 / 1.4, np.arange(4) * -2.5 / 1.4)
    geese = flocktui.read_tracks(tmp_path / "flock.csv", wingspan=1.4, error=0, missed=0)
    candidates = {
        "large": {"ranges": {"region_depth": (60, 200)}},
        "weaving": {"ranges": {"behind": (1, 4)}, "lag": 0, "steps": 20},
    }
    settings = {"match": ["compactness"], "points": 256, "steps": 300}
    both = flocktui.fit(geese, candidates=candidates, **settings)
    alone = flocktui.fit(geese, candidates={"large": candidates["large"]}, **settings)
    assert (
        both.observed.item() == alone.observed.item() == pytest.approx(3 * np.hypot(1.2, 2.5) / 1.4)
    )
    assert both.adequacy.values[0] == pytest.approx(alone.adequacy.item(), abs=0.02)
    behind = both.estimate.sel(candidate="weaving", parameter="behind", quantile=0.5)
    assert behind.item() == pytest.approx(2.5, abs=0.1)


def test_a_time_can_be_matched_if_every_candidate_has_seconds(models):
    published = {"stabilization_time": {"mean": 0.3, "sd": 0.1}}
    settings = {"birds": 2, "steps": 5, "points": 200, "ranges": {"wingspan": (1, 2)}}
    assert flocktui.fit(published, model="weaving", **settings).complete == 200
    settings["ranges"] = {"birds": (2, settings.pop("birds") + 1)}
    with pytest.raises(ValueError, match=r"candidate large: .* a step has no duration"):
        flocktui.fit(published, candidates={"weaving": {}, "large": {}}, **settings)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("length_unit = 'furlongs'", "length_unit is 'furlongs', but must be a unit such as"),
        ("time_unit = 'm'", "time_unit is 'm', but must be a unit such as steps or s"),
        ("length_unit = 'm'", "a model in m needs a wingspan in that unit"),
        ("time_unit: str = 's'", "time_unit is no parameter"),
        ("interval = 0", "interval is 0, but must be a number, above 0"),
    ],
)
def test_units_that_cannot_be(body, message):
    code = f"@flocktui.model('odd')\nclass Odd(flocktui.LargeBirds):\n    {body}\n"
    with pytest.raises(ValueError, match=message):
        exec(f"{code}flocktui.simulate(model='odd')", {"flocktui": flocktui})


def test_a_parameter_called_interval_keeps_its_meaning_in_a_model_of_steps():
    @flocktui.model("pausing")
    class Pausing(flocktui.LargeBirds):
        interval: int = 5

    run = flocktui.simulate(model="pausing", birds=2, steps=3, interval=7, run=0)
    assert run.time.values.tolist() == [0, 1, 2, 3]


def test_the_manuals_examples(tmp_path, capsys):
    exec(ECHELON, {"__name__": "__main__"})
    assert capsys.readouterr().out == "30.0 0.3\n"
    write_flight(tmp_path / "geese.csv", [0, 1, -1, 2], [0, -1, -1, -2])
    manifest = study_from(tmp_path, blocks("studies.md", "yaml")[2])
    assert manifest.sweeps["depth"].dimensions == {"region_depth": [50, 100, 150, 200]}
    assert manifest.parts_of("explain")["large"].parameters["region_depth"] == {
        "from": 25,
        "to": 250,
    }


def test_a_model_in_metres_takes_the_wingspan_of_the_real_birds(models, tmp_path):
    write_flight(tmp_path / "flock.csv", np.arange(4) * 1.2 / 1.4, np.arange(4) * -2 / 1.4)
    birds = flocktui.read_tracks(tmp_path / "flock.csv", wingspan=1, error=0, missed=0)
    settings = {"model": "weaving", "lag": 0, "steps": 20, "points": 256, "match": ["compactness"]}
    answer = flocktui.fit(birds, ranges={"behind": ("1 m", "4 m")}, **settings)
    assert answer.estimate.sel(quantile=0.5).item() == pytest.approx(2, abs=0.1)
    assert answer.unit_in_metres.item() == 1
    for other in (
        {"wingspan": 1.4, "ranges": {"behind": (1, 4)}},
        {"ranges": {"wingspan": (1, 2)}},
    ):
        with pytest.raises(ValueError, match="takes these birds' wingspan of 1 m"):
            flocktui.fit(birds, **other, **settings)


@pytest.mark.slow
def test_an_area_is_matched_in_the_birds_units(models, tmp_path):
    @flocktui.indicator(unit="m²")
    def area(frame):
        return np.ptp(frame.x) * np.ptp(frame.y)

    write_flight(tmp_path / "flock.csv", np.arange(4) * 1.2 / 1.4, np.arange(4) * -2 / 1.4)
    birds = flocktui.read_tracks(
        tmp_path / "flock.csv", wingspan=1.4, error=0, missed=0, wind=(0, 0)
    )
    settings = {"steps": 3, "points": 256, "match": ["area"]}
    answer = flocktui.fit(birds, model="weaving", lag=0, ranges={"behind": (1, 4)}, **settings)
    assert answer.estimate.sel(quantile=0.5).item() == pytest.approx(2, abs=0.25)  # it weaves
    in_px = flocktui.fit(birds, ranges={"region_depth": (50, 90)}, **settings | {"steps": 200})
    assert in_px.observed.item() == answer.observed.item() == pytest.approx(3.6 * 6)
    assert 1 < in_px.predicted.sel(compared="area", quantile=0.5).item() < 300


def test_a_studys_bare_lengths_are_in_the_unit_that_its_models_share(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    text = "plugins: [mine.py]\nlengths: {region_depth: 3}\nsweeps: {a: {model: weaving}}"
    assert study_from(tmp_path, text).cells[0].setup.space.region_depth == 3
