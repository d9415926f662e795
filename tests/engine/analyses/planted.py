"""Flocks and models whose answers are known."""

import pandas as pd
import xarray as xr

import flocktui
from tests.studies import store_study

WINGSPAN = 1.4

FORMULAS = """
import numpy as np

import flocktui


class Formula(flocktui.Model):
    a: float = 0
    b: float = 0
    c: float = 0
    birds: int = 1

    def fly(self, streams, keep_frames):
        still = np.zeros((self.birds, self.steps + 1))
        return flocktui.Flight(still, still, results=self.results(streams.flight))


@flocktui.model("ishigami")
class Ishigami(Formula):
    def results(self, rng):
        value = np.sin(self.a) + 7 * np.sin(self.b) ** 2 + 0.1 * self.c**4 * np.sin(self.a)
        return {
            "ishigami": value,
            "noisy": value + rng.normal(0, 13.845**0.5),
            "noise": rng.normal(),
            "constant": 3.0,
            "additive": self.a + 0.17 * (self.b + self.c),
            "gappy": None if self.b > 2 else value,
            "word": "a",
        }


@flocktui.model("hill")
class Hill(Formula):
    share: float = flocktui.parameter(0, "A share", ge=0, le=1)
    n: int = 2

    def results(self, rng):
        height = 5 - (self.a - 3) ** 2 - (self.b + 1) ** 2
        scarce = self.a if self.a < 0 or rng.random() < 0.1 else None
        height += rng.normal()
        results = {"height": height, "noise": rng.normal(), "scarce": scarce, "never": None}
        results["bowl"] = (self.n - 3) ** 2 + 0.3 * rng.normal()
        results["peak"] = -((np.log10(abs(self.a) + 1e-9) + 2) ** 2)
        needle = abs(self.a) if self.a else 100
        results["wild"] = self.b + 0.02 * rng.normal() + 1e4 * (rng.random() < 0.003)
        results["twin"] = 4 * (self.a - 0.5) ** 2
        return results | {"exact": self.a + self.share, "flat": 0.1, "needle": needle}
"""


def write_flight(path, x, y, wingspan=WINGSPAN):
    """Birds that keep these places, in wingspans, while they fly east for two seconds."""
    rows = [
        (bird, time / 5, wingspan * along + 3 * time, -wingspan * across)
        for bird, (across, along) in enumerate(zip(x, y, strict=True))
        for time in range(11)
    ]
    pd.DataFrame(rows, columns=["bird", "time", "x", "y"]).to_csv(path, index=False)


def write_simulated_flight(path, wingspan=WINGSPAN, **parameters):
    """The end of a run, from a seed that no study here uses."""
    run = flocktui.simulate(run=0, seed=99, trajectories=0, **parameters)
    write_flight(path, run.x_final.values / 50, run.y_final.values / 50, wingspan)


def answered(tmp_path, text):
    """The study's folder, and its analyses' datasets by name."""
    (tmp_path / "formulas.py").write_text(FORMULAS)
    folder, manifest = store_study(tmp_path / "results", text, report=True)
    return folder, {
        name: xr.load_dataset(folder / f"analyses/{name}.nc") for name in manifest.analyses
    }
