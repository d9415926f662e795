import numpy as np
import pytest
from scipy import stats

import flocktui
from flocktui.engine.inference.contrasts import contrast, holm
from flocktui.engine.support.inputs import InputError
from tests.studies import store_study


def test_pairing_removes_what_the_runs_share():
    shared = np.arange(50.0) * 100
    assert contrast(shared[:30] + 1, shared, is_paired=True).difference == (30, 1, 0, 1, 1)


@pytest.mark.parametrize("is_paired", [True, False])
def test_numbers_get_students_or_welchs_test(is_paired):
    ours, theirs = np.random.default_rng(0).normal([[1], [0]], [[3], [1]], (2, 12))
    theirs = theirs if is_paired else theirs[:7]
    test = (
        stats.ttest_rel(ours, theirs)
        if is_paired
        else stats.ttest_ind(ours, theirs, equal_var=False)
    )
    found = contrast(ours, theirs, is_paired=is_paired)
    assert (*found.difference[3:], found.p) == pytest.approx(
        (*test.confidence_interval(), test.pvalue)
    )


def test_shares_get_newcombes_interval():
    """By hand, from Wilson's intervals as scipy gives them."""
    ours, theirs = np.arange(70) < 56, np.arange(80) < 48
    a, b = (stats.binomtest(*one).proportion_ci(method="wilson") for one in ((56, 70), (48, 80)))
    expected = 0.2 - np.hypot(0.8 - a.low, b.high - 0.6), 0.2 + np.hypot(a.high - 0.8, 0.6 - b.low)
    assert contrast(ours, theirs, is_paired=False).difference[3:] == pytest.approx(expected)
    never = contrast(ours & False, ours & False, is_paired=True)
    assert (never.difference.low < 0 < never.difference.high, never.p) == (True, 1)


@pytest.mark.parametrize("is_paired", [True, False])
@pytest.mark.parametrize("runs", [10, 40])
@pytest.mark.parametrize("kind", ["numbers", "skewed", "shares", "rare shares"])
def test_the_intervals_cover(kind, runs, is_paired):
    common, *own = np.random.default_rng(0).normal(size=(3, 1000, runs))
    ours, theirs = ((one + common) / np.sqrt(2) if is_paired else one for one in own)
    ours, theirs, truth = {
        "numbers": (2 * ours + 1, theirs, 1),
        "skewed": (np.exp(ours / 2) + 1, np.exp(theirs / 2), 1),
        "shares": (ours < stats.norm.ppf(0.7), theirs < stats.norm.ppf(0.45), 0.25),
        "rare shares": (ours < stats.norm.ppf(0.1), theirs < stats.norm.ppf(0.02), 0.08),
    }[kind]
    found = (
        contrast(*pair, is_paired=is_paired).difference for pair in zip(ours, theirs, strict=True)
    )
    covered = np.mean([one.low <= truth <= one.high for one in found])
    assert 0.93 <= covered <= (1 if kind == "rare shares" else 0.98)


def test_runs_without_a_value_do_not_bias_a_paired_difference():
    """Only the runs with a high start have a value in one cell, as only they might form arms."""
    covered = []
    for start, ours, theirs in np.random.default_rng(0).normal(size=(1000, 3, 60)):
        ours, theirs = np.where(start > 0, start + ours / 2, np.nan), start + theirs / 2
        found = contrast(ours, theirs, is_paired=True).difference
        assert (found.runs, found.mean) == pytest.approx(
            ((start > 0).sum(), np.nanmean(ours) - theirs.mean())
        )
        covered.append(found.low <= np.sqrt(2 / np.pi) <= found.high)
    assert 0.93 <= np.mean(covered) <= 0.97


def test_four_runs_that_happen_to_agree_prove_little():
    assert contrast(np.ones(4, bool), np.zeros(4, bool), is_paired=True).p > 0.04


def test_holms_method():
    assert holm([0.04, np.nan, 0.01, 0.03, 0.5]) == pytest.approx(
        [0.09, np.nan, 0.04, 0.09, 0.5], nan_ok=True
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    study = """
    runs: 60
    trajectories: 0
    sweeps:
      gaps: {birds: 15, gap_choice: [nearest_visible, nearest]}
      sizes: {birds: [8, 15, 20], runs: 40}
      narrow: {birds: 15, search_angle: 170}
    """
    return store_study(tmp_path_factory.mktemp("compare") / "results", study)[0]


def test_cells_with_the_same_starts_are_paired(folder):
    rules = ["nearest_visible", "nearest"]
    found = flocktui.compare(folder, "opening_angle", birds=15, gap_choice=rules, within=2)
    theirs, ours = (
        flocktui.load(folder, birds=15, gap_choice=one).opening_angle.values for one in rules
    )
    test = stats.ttest_rel(ours, theirs)
    size = (ours - theirs).mean() / np.sqrt((ours.var(ddof=1) + theirs.var(ddof=1)) / 2)
    assert list(found) == ["difference", "low", "high", "effect_size", "runs", "runs_needed"]
    expected = [(ours - theirs).mean(), *test.confidence_interval(), size, 60]
    assert list(found.loc["nearest"])[:5] == pytest.approx(expected)
    needed, sd = found.runs_needed.item(), (ours - theirs).std(ddof=1)
    enough, too_few = (stats.t.ppf(0.975, n - 1) * sd / np.sqrt(n) for n in (needed, needed - 1))
    assert enough <= 2 < too_few


def test_cells_with_other_starts_use_all_their_runs(folder):
    found = flocktui.compare(folder, "compactness", birds=np.array([15, 8, 20]))
    theirs, ours = (flocktui.load(folder, birds=one).compactness for one in (15, 20))
    assert (found.index.name, list(found.index), list(found.runs)) == ("birds", [8, 20], [40, 40])
    interval = stats.ttest_ind(ours, theirs, equal_var=False).confidence_interval()
    assert (found.low[20], found.high[20]) == pytest.approx(interval)


def test_a_share(folder):
    cells = {"birds": 15, "search_angle": [180, 170]}
    shares = [
        (flocktui.load(folder, birds=15, search_angle=one).formation == "v").mean()
        for one in (170, 180)
    ]
    assert flocktui.compare(folder, "share_v", **cells).difference[170] == pytest.approx(
        shares[0] - shares[1]
    )


@pytest.mark.parametrize(
    ("indicator", "parameters", "message"),
    [
        ("leaders", {"birds": 15}, "exactly one parameter a list"),
        ("leaders", {"birds": [8, 15], "search_angle": [170, 180]}, "exactly one parameter a list"),
        ("leaders", {"birds": [8, 9]}, "for birds = 9: it has no cell"),
        ("leeders", {"birds": [8, 15]}, "Did you mean leaders"),
        ("formation", {"birds": [8, 15]}, "compare share_v"),
        ("leaders", {"birds": [8, 15], "within": 0}, "within is 0"),
        ("share_v", {"birds": [8, 15], "within": 5}, "0.05 for 5 points"),
        ("height_spread", {"birds": [8, 15]}, "no run of large birds=8 has a value"),
        (["leaders"], {"birds": [8, 15]}, "one indicator's name"),
    ],
)
def test_bad_input(folder, indicator, parameters, message):
    with pytest.raises(InputError, match=message):
        flocktui.compare(folder, indicator, **parameters)


def test_runs_that_differ_by_rounding_alone_have_no_effect_size():
    tenths = np.array([0.1 * 3, 0.3] * 10)
    assert np.isnan(contrast(tenths, tenths + 0.1, is_paired=True).effect_size)
    assert contrast(tenths + [0.1, -0.1] * 10, tenths + 0.1, is_paired=True).effect_size < -1
