import numpy as np
import pytest

import flocktui
from flocktui.engine.core.design import Range
from flocktui.engine.inference.sensitivity import point_estimate
from flocktui.engine.simulation.designs import make_design
from flocktui.engine.simulation.points import sampled_runs
from tests.engine.analyses.planted import answered

PI = "{from: -3.14159265, to: 3.14159265}"
STUDY = f"""
plugins: [formulas.py]
steps: 1
indicators: [compactness]
analyses:
  which:
    sensitivity: [ishigami, noisy, noise, constant, gappy]
    model: ishigami
    points: 1024
    ranges: {{a: {PI}, b: {PI}, c: {PI}}}
"""
FIRST_ORDER, TOTAL = np.array([0.3139, 0.4424, 0, 0]), np.array([0.5576, 0.4424, 0.2437, 0])


@pytest.mark.slow
def test_ishigamis_indices_and_the_share_that_is_chance(tmp_path):
    folder, found = answered(tmp_path, STUDY)
    which = found["which"]
    assert which.parameter.values.tolist() == ["a", "b", "c", "chance"]
    half_chance = np.array([0, 0, 0, 0.5])
    for name, first_order, total in (
        ("ishigami", FIRST_ORDER, TOTAL),
        ("noisy", FIRST_ORDER / 2 + half_chance, TOTAL / 2 + half_chance),
        ("noise", 2 * half_chance, 2 * half_chance),
    ):
        own = which.sel(indicator=name)
        for kind, truth in (("first_order", first_order), ("total", total)):
            assert own[kind].values == pytest.approx(truth, abs=0.08)
            assert (own[f"{kind}_low"] <= truth + 0.01).all()
            assert (own[f"{kind}_high"] >= truth - 0.01).all()
    assert which.total.sel(indicator=["constant", "gappy"]).isnull().all()

    runs = flocktui.table(folder, analysis="which")
    assert len(runs) == 1024 * (3 + 3)
    assert which.missing.values.tolist() == [0, 0, 0, 0, (runs.b > 2).sum()]
    ishigami, _, noise, constant, gappy, _ = which.answer.splitlines()
    assert ishigami.startswith("Of the variance in ishigami, b alone explains 4")
    assert "Only together with others, c has a part in 24%" in ishigami
    assert noise.startswith("No parameter alone explains any of the variance")
    assert constant == "Nothing matters for constant, which is 3 in every run."
    assert f"as {(runs.b > 2).sum():,} of the 6,144 runs have no value" in gappy
    assert "of the runs with b from 1.885 to 3.142" in gappy


def test_the_design_gives_ishigamis_indices_without_bias():
    found = []
    for seed in range(20):
        design = make_design("saltelli", dict.fromkeys("abc", Range(-np.pi, np.pi)), seed, 1)
        a, b, c = map(sampled_runs(design, seed, range(512 * 6)).get, "abc")
        values = np.sin(a) + 7 * np.sin(b) ** 2 + 0.1 * c**4 * np.sin(a)
        found.append(point_estimate(values.reshape(-1, 6)))
    np.testing.assert_allclose(np.mean(found, axis=0), [FIRST_ORDER, TOTAL], atol=0.01)


def test_no_interaction_is_claimed_where_effects_only_add(tmp_path):
    text = STUDY.replace("[ishigami, noisy, noise, constant, gappy]", "additive")
    _, found = answered(tmp_path, text.replace("1024", "256"))
    assert "Only together" not in found["which"].answer
    assert "Alone or with others, which these runs cannot tell, " in found["which"].answer
