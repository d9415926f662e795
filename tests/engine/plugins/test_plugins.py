import numpy as np
import pytest
import xarray as xr

import flocktui
from flocktui.engine.plugins.loading import load_plugins
from tests.engine.cases import odd_model
from tests.engine.plugins.examples import PLUGIN, SELFISH, blocks
from tests.flocktui.test_commands import command
from tests.studies import plan_for, store_study, stored_runs
from tests.workflow.harness import python

DRIFT = """
@flocktui.model("drift")
class Drift(flocktui.Model):
    def fly(self, streams, keep_frames):
        x, y = streams.flight.normal(size=(2, self.birds, self.steps + 1)).cumsum(axis=-1) * 30
        tracks = {"from_home": np.hypot(x, y)}
        return flocktui.Flight(x, y, tracks=tracks, results={"reach": x.max()})
"""
HEAD = "import numpy as np\nimport flocktui\n"
STUDY = "plugins: [mine.py]\nruns: 3\nsteps: 40\nsweeps: {a: {model: drift, birds: 4}}"


@pytest.fixture
def plugin(tmp_path):
    def load(text):
        (tmp_path / "mine.py").write_text(text, encoding="utf-8")
        return load_plugins(["mine.py"], tmp_path)[0]

    return load


@pytest.mark.slow
def test_the_manuals_study(plugin, tmp_path):
    plugin(PLUGIN)
    folder, _ = store_study(
        tmp_path / "results", blocks("extending.md", "yaml")[0], report=True, runs=4
    )
    error = xr.load_dataset(folder / "sweeps/error.nc")
    assert error.travel.mean("run").diff("error").min() > 0
    run = flocktui.load(folder, model="healing", birds=10, run=1)
    gone = run.x.isnull().sum("bird")
    removal = int(gone.argmax("time"))
    assert (gone[-1], run.healing_time) == (1, run.stabilization_time - removal)
    assert removal == flocktui.simulate(birds=10, run=1).stabilization_time
    assert (run.leaders, run.width) == (1, np.ptp(run.x_final.dropna("bird").values))
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("Width of the flock (px)", "Time to heal (steps)"))
    assert (folder / "study/mine.py").read_text(encoding="utf-8") == PLUGIN
    assert "Not checked" not in command("verify", folder, "--plugin", tmp_path / "mine.py")


def test_the_manuals_selfish_birds_find_the_upwash(plugin, tmp_path):
    plugin(SELFISH)
    study = blocks("extending.md", "yaml")[1].replace("selfish.py", "mine.py")
    folder, manifest = store_study(tmp_path / "results", study, "selfish", runs=2, steps=60)
    start = {"x": [0, 20, 200], "y": [0, -40, -60]}
    run = flocktui.simulate(model="selfish", start=start, steps=60, run=0)
    assert run.power.sel(bird=1).isel(time=-1) < 1 < run.power.sel(bird=1, time=1)
    assert flocktui.load(folder, model="selfish", needs_view=True).drag_saving.min() > 0
    assert {cell.space["region_depth"] for cell in manifest.cells} == {200}


def test_the_manuals_model_from_nothing(plugin):
    plugin(PLUGIN)
    calm, noisy = (flocktui.simulate(model="vicsek", noise=noise, steps=300) for noise in (0, 90))
    assert calm.polarization > noisy.polarization
    assert calm.neighbours_seen.long_name == "Neighbours in range"
    assert calm.travel <= 5 * 300, "unwrapped from the torus"
    assert flocktui.measure(calm).travel == calm.travel


@pytest.mark.parametrize("settles", [False, True])
def test_a_turn_that_changes_nothing_gives_the_thesis_trajectories(settles):
    def turn(self, bird, rng):
        assert (bird.flock.x[bird.number], bird.rule == "lead") == (bird.x, not bird.seen)
        assert (bird.station is None) == (bird.rule not in ("on_station", "slide", "blocked"))
        return flocktui.LargeBirds.turn(self, bird, rng)

    for base in (flocktui.LargeBirds, flocktui.SmallBirds):
        flocktui.model(base.title.split()[0] + "2")(
            type("Same", (base,), {"turn": turn, "settles": settles, "__module__": __name__})
        )
    for seed in range(150):
        given = odd_model(seed).parameters() | {"seed": seed}
        given |= {name: f"{given[name]} px" for name in ("wingspan", "region_depth", "arena")}
        ours, theirs = (
            flocktui.simulate(**given | {"model": given["model"] + "2"}),
            flocktui.simulate(**given),
        )
        assert ours[["x", "y"]].equals(theirs[["x", "y"]])
        assert (
            ours.stabilization_time.equals(theirs.stabilization_time)
            if settles
            else np.isnan(ours.stable)
        )


def test_a_birds_state_is_a_track_that_an_indicator_can_use():
    @flocktui.model("tiring")
    class Tiring(flocktui.LargeBirds):
        def turn(self, bird, rng):
            bird.state["fatigue"] = bird.state.get("fatigue", 0) + (bird.rule == "lead")
            return super().turn(bird, rng)

    @flocktui.indicator
    def most_tired(frame):
        return frame.fatigue.max()

    run = flocktui.simulate(model="tiring", birds=1, steps=9, run=0)
    assert (run.fatigue.values[0, 1:].tolist(), run.most_tired) == (list(range(1, 10)), 9)
    assert np.isnan(flocktui.simulate(birds=2).most_tired)

    @flocktui.indicator
    def most_tired(frame):  # noqa: F811
        return frame.fatigeu.max()

    with pytest.raises(
        ValueError, match=r"test_plugins.py, line \d+: .* no fatigeu, only x, y, fat"
    ):
        flocktui.simulate(model="tiring", steps=2)


@pytest.mark.parametrize(("space", "heading"), [({}, None), ({"reach": 75, "region_depth": 50}, 0)])
def test_a_perfect_v_is_measured_truly_or_not_at_all(space, heading):
    k = np.arange(-4, 5)
    across, along = 45.0 * k, -30.0 * np.abs(k)

    @flocktui.model("fixed")
    class Fixed(flocktui.Model):
        def space(self):
            return flocktui.Space(50, **space)

        def fly(self, streams, keep_frames):
            tracks = (across, along) if heading is None else (along, -across, 0 * k)
            return flocktui.Flight(*(np.c_[track, track] for track in tracks))

    run, upright = (
        flocktui.simulate(model="fixed", birds=9, steps=1, run=0),
        flocktui.measure(across, along),
    )
    if space:
        assert (run.formation, run.drag_saving) == ("v", upright.drag_saving)
    else:
        assert np.isnan([run.flocks, run.drag_saving]).all()
    assert flocktui.measure(run).formation[-1] == run.formation


def test_words_flags_and_traits_are_stored_and_results_outlive_their_plugin(
    plugin, tmp_path, forget_plugins
):
    plugin(
        HEAD
        + DRIFT.replace(
            "results={",
            'traits={"is_odd": np.arange(4) % 2 == 1}, '
            'results={"side": "=é" if x[0, -1] > x[1, -1] else None, ',
        )
        + "@flocktui.indicator\ndef is_wide(frame): return np.ptp(frame.x[frame.is_odd]) > 200"
    )
    folder, _ = store_study(tmp_path / "results", "trajectories: 2\n" + STUDY)
    expected = flocktui.simulate(model="drift", birds=4, steps=40, runs=3).load()
    forget_plugins()
    (folder / "study/mine.py").write_text("raise SystemExit('results ran code')")
    runs = flocktui.load(folder)
    xr.testing.assert_identical(runs.isel(run=slice(2)), expected.isel(run=slice(2)))
    assert (runs.is_odd.dtype, runs.is_wide.dtype, set(runs.side.values)) == (
        bool,
        bool,
        {"=é", ""},
    )
    with pytest.raises(ValueError, match=r"Run 2 kept no frames.*needs the plugin"):
        runs.x.load()
    assert ",'=é," in command("export", folder)
    assert "D is odd" in command("show", folder)
    output = command("verify", folder, status=1)
    assert "Not checked: the flights of drift" in output
    assert "mine.py: damaged or edited" in output


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "import flocktui",
            "import flocktui, nothing_here",
            "line 2: cannot be imported: ModuleNotFound",
        ),
        ("class Drift(", "class Drift((", r"line \d: cannot be imported: SyntaxError"),
        ("* 30", "* 30 * (1 / 0)", "line 7: the model drift, in run 0: ZeroDivisionError"),
        (
            "Flight(x, y",
            "Flight(x.T, y.T",
            r"line 6: .* x has shape \(41, 4\), but must have \(4, 41\)",
        ),
        ("self.steps + 1", "self.steps", "line 6: .* Only a stable flight may end early"),
        ("np.hypot(x, y)", "x * np.inf", "line 6: .* from_home holds an infinite"),
        ("Flight(x, y", "Flight(x * np.inf, y", "line 6: .* x is -?inf for bird 0 at step 0"),
        ("Flight(x, y", "Flight(x * np.nan, y", "line 6: .* x is nan for bird 0 at step 0"),
        ("x.max()", "x[0]", r"line 6: .* for the result reach it gave an array of shape \(41,\)"),
        ("return flocktui", "flocktui", "line 6: .* must give a flocktui.Flight"),
        ('"reach"', '"leaders"', "line 6: .* 'leaders'.* is in use for an indicator"),
        (
            "streams.flight",
            "np.random.default_rng()",
            "line 4: the model drift gave another x when it flew run 0 again",
        ),
        (
            "    def fly",
            "    leaders: int = 1\n    def fly",
            "line 6: the name of the parameter leaders is in use",
        ),
        (
            "    def fly",
            "    seed: int = 1\n    def fly",
            "line 6: .* one that flocktui uses itself",
        ),
        ("def fly", "def flap", "line 4: the model drift needs fly"),
        ('"drift")', '"large")', "line 4: the model large is built in"),
        ('("drift")', "", "line 4: a model needs a name"),
        ('"drift")', '"drift", depends=["gone.csv"])', "line 4: it depends on .*gone.csv"),
        (
            "\n@",
            "@flocktui.indicator\ndef birds(frame): return 1\n@",
            "line 3: .* in use for a parameter",
        ),
        (
            "\n@",
            "@flocktui.indicator\ndef w(frame): return frame.x\n@",
            "line 3: the indicator w gave an array",
        ),
        (
            "\n@",
            "@flocktui.indicator(of='flight')\ndef w(f):\n return f.x[9]\n@",
            "line 5: the indicator w: IndexError",
        ),
        (
            "\n@",
            "@flocktui.indicator\ndef w(f): return 1\n" * 2 + "@",
            "line 5: .* already defined, in .*line 3",
        ),
    ],
)
def test_a_fault_is_found_before_any_work_and_has_its_line(tmp_path, old, new, words):
    text = (
        HEAD + DRIFT.replace(old, new)
        if old != "import flocktui"
        else (HEAD + DRIFT).replace(old, new)
    )
    (tmp_path / "mine.py").write_text(text)
    with pytest.raises(ValueError, match=rf"mine\.py, {words}"):
        plan_for(tmp_path / "results", STUDY)
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize("move", ["None", "(float('inf'), 0)", "3"])
def test_a_turn_must_give_a_finite_move(plugin, move):
    plugin(
        f"{HEAD}@flocktui.model('bad')\nclass Bad(flocktui.LargeBirds):\n "
        f"def turn(self, bird, rng): return {move}"
    )
    with pytest.raises(ValueError, match=r"mine.py, line 5: turn gave .* must give a Move"):
        flocktui.simulate(model="bad")


def test_a_late_fault_keeps_the_finished_cells(plugin, tmp_path):
    plugin(HEAD + DRIFT.replace("* 30", "* (1 / (self.birds - 5))"))
    with pytest.raises(ValueError, match="ZeroDivisionError"):
        store_study(tmp_path / "results", STUDY.replace("birds: 4", "birds: [4, 5]"))
    assert len(stored_runs(tmp_path / "results")) == 1
    assert flocktui.load(tmp_path / "results/mine", birds=4).sizes["run"] == 3
    with pytest.raises(ValueError, match=r"missing. Run the study"):
        flocktui.load(tmp_path / "results/mine", birds=5)


@pytest.mark.slow
def test_a_kernels_cache_is_never_stale(tmp_path):
    (tmp_path / "own.py").write_text(
        "import flocktui, helper, numpy\nTABLE = numpy.loadtxt('table.txt', ndmin=1)\n"
        "@flocktui.kernel\ndef total(): return TABLE[0] + helper.more()\n"
    )
    program = "import own; print(own.total(), len(own.total.stats.cache_hits))"
    for table, more, printed in (
        (1, 10, "11.0 0"),
        (1, 10, "11.0 1"),
        (2, 10, "12.0 0"),
        (2, 20, "22.0 0"),
    ):
        (tmp_path / "table.txt").write_text(str(table))
        (tmp_path / "helper.py").write_text(
            f"import flocktui\n@flocktui.kernel\ndef more(): return {more}"
        )
        assert (
            python(tmp_path, "-B", "-c", program, NUMBA_CACHE_DIR=str(tmp_path / "cache")).strip()
            == printed
        )


def test_a_kernel_follows_a_constant_that_changes_in_a_session(tmp_path):
    program = """
import flocktui
K = 1.0
@flocktui.kernel
def inner(): return K
@flocktui.kernel
def outer(): return inner()
@flocktui.indicator
def k(frame): return outer()
for K, unrelated in ((1.0, 0), (2.0, 1), (2.0, 2), (1.0, 3)):
    before = list(outer.overloads.values())
    print(flocktui.measure([0], [0]).k.item(), before == list(outer.overloads.values()))
K = 5.0
print(flocktui.simulate(birds=1, steps=1).k.item())
"""
    (tmp_path / "session.py").write_text(program)
    assert python(tmp_path, "session.py").split("\n") == [
        *("1.0 False", "2.0 False", "2.0 True", "1.0 False", "5.0", ""),
    ]


def test_a_name_clashes_with_another_models_or_a_rare_indicator_only_in_one_study(plugin, tmp_path):
    own = DRIFT.replace('"reach"', '"mass"').replace(
        "    def fly", "    jitter: int = 1\n    def fly"
    )
    plugin(HEAD + own)
    plan_for(tmp_path / "results", STUDY)
    with pytest.raises(ValueError, match="mass is a parameter of"):
        plan_for(tmp_path / "results", STUDY.replace("model: drift", "model: [drift, dynamic]"))
    with pytest.raises(ValueError, match="jitter is a parameter of the model drift"):
        plan_for(tmp_path / "results", STUDY + "\nindicators: [jitter]")
