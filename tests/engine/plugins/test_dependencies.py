"""What plugins read and hold, and whose work a change to it repeats."""

import shutil
import sys

import pytest

import flocktui
from flocktui.engine.plugins.loading import load_plugins
from flocktui.engine.study.resolve import read_study
from flocktui.engine.support.sources import is_library
from flocktui.engine.workflow.plan import Plan
from tests.engine.plugins.edits import HEAD, plugin
from tests.studies import carry_out, stored_runs
from tests.workflow.harness import python


def model(name, value):
    return f"""
@flocktui.model("{name}")
class Own(flocktui.Model):
    def fly(self, streams, keep_frames):
        x = np.zeros((self.birds, self.steps + 1))
        return flocktui.Flight(x, x, results={{"k": {value}}})
"""


class Project:
    """A folder with a study. Each step is as in a process of its own."""

    def __init__(self, folder, forget):
        self.folder, self.forget, self.results = folder, forget, folder / "results"

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(exist_ok=True, parents=True)
            (self.folder / name).write_text(text)

    def study(self, sweep, plugins="mine.py"):
        self.write({"s.yaml": f"plugins: [{plugins}]\nruns: 2\nsweeps: {{a: {{{sweep}}}}}"})

    def plan(self, path="s.yaml", *conda, **overrides):
        self.forget()
        study = read_study(self.folder / path, overrides)
        return Plan(study, self.results, self.folder / "shipped", 1, *conda)

    def run(self, plan=None):
        """Returns the forecast as one text."""
        plan = plan or self.plan()
        self.forget()
        load_plugins(plan.jobs.plugins, self.folder)
        carry_out(plan)
        return " ".join(plan.forecast)

    def values(self, name):
        return flocktui.table(self.results / "s")[name].tolist()


@pytest.fixture
def project(tmp_path, forget_plugins):
    return Project(tmp_path / "project", forget_plugins)


LATE = "float((HERE / 'k.txt').read_text()) if self.birds == 3 and self.steps > 50 else 0"


def test_a_file_that_no_trial_reads(project):
    project.write({"mine.py": HEAD + model("m", LATE), "k.txt": "2"})
    project.study("model: m, birds: [2, 3], steps: 60")
    project.run()
    project.write({"k.txt": "3"})
    assert "has changed (because of k.txt)" in project.run(project.plan(runs=3))
    assert project.values("k") == [0, 0, 0, 3, 3, 3], "no cell mixes old runs and new"
    project.write({"k.txt": "2"})
    assert "of which 4 are cached." in project.run()
    assert project.values("k") == [0, 0, 2, 2]


def test_a_file_that_is_edited_between_two_jobs(project):
    project.write({"mine.py": HEAD + model("m", LATE), "k.txt": "2"})
    project.study("model: m, birds: 3, steps: 60")
    project.run()
    plan, before = project.plan(runs=3), stored_runs(project.results)
    project.write({"k.txt": "3"})
    with pytest.raises(ValueError, match=r"changed while the workflow ran: k\.txt"):
        project.run(plan)
    assert stored_runs(project.results) == before


def test_results_move_with_the_copy_of_all_that_their_plugin_read(project, tmp_path):
    late = LATE.replace("else 0", "else __import__('late').K")
    project.write({"mine.py": HEAD + model("m", late), "real.txt": "2", "late.py": "K = 5"})
    (project.folder / "k.txt").symlink_to("real.txt")
    project.study("model: m, birds: [2, 3], steps: 60")
    project.run()
    assert str(tmp_path) not in "".join(map(open_text, project.results.rglob("*.json")))
    theirs = Project(tmp_path / "theirs", project.forget)
    shutil.move(project.results, theirs.results)
    shutil.rmtree(project.folder)
    assert theirs.plan("results/s/study/s.yaml").jobs.is_current
    theirs.run(theirs.plan("results/s/study/s.yaml", runs=3))
    assert theirs.values("k") == [5, 5, 5, 2, 2, 2]


def open_text(path):
    return path.read_text(encoding="utf-8")


def test_files_that_a_plugin_writes_do_not_count(project):
    log = """
def log():
    with open(HERE / "log.txt", "a") as file:
        file.write("again")
    return len((HERE / "log.txt").read_text()) > 0
log()
"""
    project.write({"mine.py": HEAD + log + model("m", "log()")})
    project.study("model: m, birds: [2, 3], steps: 1")
    project.run()
    assert project.plan().jobs.is_current


@pytest.mark.parametrize("name", ["two.py", "k.txt"])
def test_a_plugin_that_shares_no_file_does_not_count(project, name):
    other = HEAD + "K = 2" + model("other", "K * float((HERE / 'k.txt').read_text())")
    project.write({"mine.py": HEAD + model("m", 1), "two.py": other, "k.txt": "2"})
    project.study("model: [other, m], birds: 2, steps: 1", "two.py, mine.py")
    project.run()
    project.write({name: open_text(project.folder / name).replace("2", "3")})
    assert "To simulate: 2 runs in 1 cell." in project.run()
    assert project.values("k") == [6, 6, 1, 1]


def test_what_only_an_indicator_reads_simulates_nothing(project):
    text = plugin("return np.loadtxt(HERE / 'k.txt')") + model("m", 1)
    project.write({"mine.py": text, "k.txt": "2"})
    project.study("model: m, birds: [2, 3], steps: 1")
    project.run()
    project.write({"k.txt": "3"})
    assert "4 are cached. To measure again: 4 runs in 2 cells" in project.run()
    assert project.values("w") == [3] * 4


@pytest.fixture
def install(project, monkeypatch):
    """`outer` imports `inner`, and the plugin names only `outer`."""
    packages = project.folder / "site-packages"

    def install(version):
        shutil.rmtree(packages, ignore_errors=True)
        for name, code in (("outer", "from inner import K"), ("inner", f"K = {version}")):
            own = version if name == "inner" else 1
            about = f"site-packages/{name}-{own}.dist-info"
            project.write(
                {
                    f"site-packages/{name}.py": code,
                    f"{about}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {own}",
                    f"{about}/top_level.txt": name,
                }
            )
        monkeypatch.syspath_prepend(packages)

    def forget(others=project.forget):
        others()
        sys.modules.pop("outer", None)
        sys.modules.pop("inner", None)

    project.forget = forget
    project.write({"mine.py": HEAD + model("m", "__import__('outer').K")})
    project.study("model: m, birds: 2, steps: 1")
    yield install
    forget()


def test_another_version_of_a_package_that_it_loads(project, install):
    install(2)
    project.run()
    install(30)
    assert "(because of the version of inner)" in project.run()
    assert project.values("k") == [30, 30]


@pytest.mark.slow
def test_a_plan_does_not_hold_its_own_packages_against_those_of_conda(project, install):
    def run_in_conda(version, **overrides):
        install(100)
        plan = project.plan("s.yaml", "a recipe", **overrides)
        install(version)
        return project.run(plan)

    run_in_conda(2)
    assert "this machine computes otherwise" in run_in_conda(2), "but only once"
    assert "of which 2 are cached" in run_in_conda(2, runs=3)
    with pytest.raises(ValueError, match="the version of inner"):
        run_in_conda(30, runs=4)  # the environment was made anew
    run_in_conda(30, runs=4)
    assert project.values("k") == [30] * 4
    assert "because of the jobs' Python or conda environment" in project.run()


@pytest.mark.parametrize("is_stored", [False, True], ids=["in a new study", "added to one"])
@pytest.mark.parametrize(
    ("before", "body", "words"),
    [
        (
            "rng = np.random.default_rng(0)",
            "return rng.random() < 2",
            "the random generator in rng",
        ),
        ("import random\nR = [random.Random(0)]", "return R[0].random()", "generator in R serves"),
        ("", "return np.random.default_rng().random()", "line 5: the indicator w gave another"),
        ("seen = []", "seen.append(1)\nreturn len(seen)", "line 5: the indicator w gave another"),
    ],
)
def test_a_value_that_depends_on_the_order_of_runs_is_refused_at_once(
    project, before, body, words, is_stored
):
    project.study("birds: 2, steps: 1")
    if is_stored:
        project.write({"mine.py": ""})
        project.run()
    project.write({"mine.py": plugin(body, before)})
    with pytest.raises(ValueError, match=rf"mine\.py.*{words}"):
        project.plan()
    if "generator" in words:
        with pytest.raises(ValueError, match=words):
            flocktui.simulate(birds=2, steps=1)


def test_a_shared_generator_that_no_trial_draws_from_is_refused_before_it_is_stored(project):
    late = model("m", "rng.random() if self.steps > 50 else 0")
    project.write({"mine.py": f"{HEAD}rng = np.random.default_rng(0){late}"})
    project.study("model: m, birds: 2, steps: 60")
    with pytest.raises(ValueError, match="the random generator in rng"):
        project.run()
    assert stored_runs(project.results) == {}


def test_a_global_that_differs_at_every_import(project):
    noise = f"{HEAD}NOISE = np.random.default_rng().random()"
    project.write({"mine.py": noise + model("m", "NOISE < 2")})  # as harmless as a clock time
    project.study("model: m, birds: 2, steps: 1")
    project.run()
    assert "(because of the global NOISE of mine.py)" in project.run()
    project.write({"mine.py": noise + model("m", "NOISE")})
    with pytest.raises(ValueError, match=r"the global NOISE of mine\.py has another value"):
        project.run()


def test_two_helpers_of_one_name_are_refused(project):
    project.write({"a/one.py": "import h", "a/h.py": "", "b/two.py": "import h", "b/h.py": ""})
    project.study("birds: 2", "a/one.py, b/two.py")
    with pytest.raises(ValueError, match="are both the module h"):
        project.plan()


def test_the_script_that_loads_a_plugin_is_no_part_of_it(project):
    project.write({"mine.py": f"import multiprocessing\n{HEAD}{model('m', 1)}"})
    project.study("model: m, birds: 2, steps: 1")
    project.run()
    project.write({"check.py": "from flocktui.cli.app import app\napp()"})
    assert "Not checked" not in python(project.folder, "check.py", "verify", "--plugin", "mine.py")


def test_a_hidden_file_counts_and_is_not_passed_on(project):
    project.write({"mine.py": HEAD + model("m", "len((HERE / '.env').read_text())"), ".env": "key"})
    project.study("model: m, birds: 2, steps: 1")
    project.run()
    assert sorted(path.name for path in project.results.glob("s/study/*")) == ["mine.py", "s.yaml"]
    project.write({".env": "another key"})
    assert "(because of .env)" in project.run()


def test_what_another_program_writes_for_a_plugin_does_not_count(project):
    program = "os.system(f'echo {self.birds} > {HERE}/out.txt') + np.loadtxt(HERE / 'out.txt')"
    project.write({"mine.py": HEAD + model("m", program)})
    project.study("model: m, birds: [2, 3], steps: 1")
    project.run()
    assert (project.values("k"), project.plan().jobs.is_current) == ([2, 2, 3, 3], True)


def test_the_owner_is_told_what_the_copy_lacks(project, monkeypatch):
    told = []
    monkeypatch.setattr(
        "flocktui.engine.workflow.jobs.Jobs.add_file_notice", lambda *all: told.append(all[2])
    )
    project.write({"mine.py": HEAD + model("m", "np.loadtxt('../k.txt')"), "../k.txt": "2"})
    monkeypatch.chdir(project.folder)
    project.study("model: m, birds: 2, steps: 1")
    project.run()
    assert told == [["../k.txt"]]


def test_only_the_files_that_a_pattern_matches_count(project):
    project.write({"mine.py": HEAD + model("m", "len(list(HERE.glob('*.txt')))"), "a.txt": ""})
    project.study("model: m, birds: 2, steps: 1")
    project.run()
    project.write({"runs.csv": ""})
    assert project.plan().jobs.is_current
    project.write({"b.txt": ""})
    assert "(because of the list of files in *.txt)" in project.run()


def test_a_database_that_a_plugin_logs_to_does_not_count(project):
    log = """
import contextlib, sqlite3
def log():
    with contextlib.closing(sqlite3.connect(HERE / "log.db")) as base, base:
        base.execute("create table if not exists runs (one)")
        base.execute("insert into runs values (1)")
"""
    project.write({"mine.py": HEAD + log + model("m", "log()")})
    project.study("model: m, birds: [2, 3], steps: 1")
    project.run()
    assert project.plan().jobs.is_current


def test_the_zip_of_the_standard_library_is_no_input():
    """It is on sys.path, so any search for a package's version tries to open it."""
    (archive,) = (path for path in sys.path if path.endswith(".zip"))
    assert is_library(archive)
