"""A study runs in an empty folder, however flocktui was installed."""

import shutil
import subprocess
import sysconfig
import venv

import pytest

from tests.engine.plugins.examples import PLUGIN
from tests.workflow.harness import commit_everything, copy_checkout, git, python

STUDY = "plugins: [mine.py]\nruns: 2\nsteps: 20\nsweeps: {a: {model: clumsy, trajectories: 0}}"


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """What a user may give to pip, by name."""
    checkout = copy_checkout(tmp_path_factory.mktemp("checkout"))
    commit_everything(checkout)
    python(checkout, "-m", "build", "--no-isolation")  # the wheel is made from the sdist
    git(checkout, "archive", "--prefix=flocktui-main/", "--output=dist/main.zip", "HEAD")
    git(checkout, "clone", "--quiet", "--config=core.symlinks=false", ".", "dist/clone")
    return {
        "wheel": list(checkout.glob("dist/*.whl")),
        "sdist": list(checkout.glob("dist/*.tar.gz")),
        "zip": [checkout / "dist/main.zip"],
        "git URL": [f"git+{checkout.as_uri()}"],
        "editable, without links": ["--editable", checkout / "dist/clone"],
    }


def install(home, source):
    """Returns its site-packages."""
    venv.create(home)
    # It borrows the dependencies from here, but not the checkout: .pth files do not chain.
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    python(home, "-m", "pip", "--python", home / "bin/python", "install", *options, *source)
    return packages


def run_a_study(home, work):
    """Returns what the workflow said."""
    work.mkdir()
    (work / "engine.py").write_text("raise SystemExit('a common name')")
    (work / "mine.py").write_text(PLUGIN, encoding="utf-8")
    (work / "mine.yaml").write_text(STUDY)
    command = [home / "bin/flocktui", "run", "mine.yaml", "--printshellcmds"]
    done = subprocess.run(
        [*command, "--config", "name=a trial"], cwd=work, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert ",travel,2," in (work / "results/a trial/summary.csv").read_text()
    return done.stderr


@pytest.mark.slow
def test_the_wheel_in_a_read_only_folder_with_spaces(sources, tmp_path):
    home = tmp_path / "my tools"
    packages = install(home, sources["wheel"])

    def listing():
        return {
            path: path.lstat().st_mtime_ns
            for path in home.rglob("*")
            if "__pycache__" not in path.parts
        }

    subprocess.run(["chmod", "-R", "a-w", home], check=True)
    before = listing()  # root can write anyway, so look
    try:
        said = run_a_study(home, tmp_path / "my work")
    finally:
        subprocess.run(["chmod", "-R", "u+w", home], check=True)
    assert str(packages / "flocktui" / "engine" / "workflow" / "launch.py") in said
    assert [path.name for path in packages.iterdir() if not path.suffix] == ["flocktui"]
    assert listing() == before
    for data in ("flocktui/workflow/config/thesis.yaml", "flocktui/tui/app.tcss"):
        assert (packages / data).is_file()


@pytest.mark.slow
@pytest.mark.parametrize("source", ["sdist", "zip", "git URL", "editable, without links"])
def test_every_other_way_of_installing(sources, tmp_path, source):
    install(tmp_path / "tools", sources[source])
    assert str(tmp_path.parent) in run_a_study(tmp_path / "tools", tmp_path / "work")


def test_the_wheel_on_the_python_path_is_not_taken_for_a_users_code(sources, tmp_path):
    shutil.unpack_archive(*sources["wheel"], tmp_path, "zip")
    program = "import flocktui.engine.support.sources as s, flocktui as f\n"
    program += "print(f.__file__, s.is_library(f.__file__), s.is_library('mine.py'))"
    assert python(tmp_path, "-c", program) == f"{tmp_path}/flocktui/__init__.py True False\n"
