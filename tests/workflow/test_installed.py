"""flocktui run, from a wheel that is installed outside the checkout."""

import subprocess
import sysconfig
import venv

from tests.engine.plugins.examples import PLUGIN
from tests.workflow.harness import copy_checkout, python


def test_a_wheel_in_a_read_only_folder_with_spaces(tmp_path):
    checkout, home, work = (
        copy_checkout(tmp_path / "checkout"),
        tmp_path / "my tools",
        tmp_path / "my work",
    )
    python(checkout, "-m", "hatchling", "build", "--target", "wheel")
    venv.create(home)
    interpreter = home / "bin" / "python"
    pip = ["-m", "pip", "--python", interpreter, "install", "--no-deps", "--no-index"]
    python(tmp_path, *pip, *checkout.glob("dist/*.whl"))
    # It borrows the dependencies from here, but not the checkout: .pth files do not chain.
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    work.mkdir()
    (work / "engine.py").write_text("raise SystemExit('a common name')")

    (work / "mine.py").write_text(PLUGIN, encoding="utf-8")
    study = "plugins: [mine.py]\nruns: 2\nsteps: 20\nsweeps: {a: {model: clumsy, trajectories: 0}}"
    (work / "mine.yaml").write_text(study)

    def listing():
        return {
            path: path.lstat().st_mtime_ns
            for path in home.rglob("*")
            if "__pycache__" not in path.parts
        }

    subprocess.run(["chmod", "-R", "a-w", home], check=True)
    before = listing()  # root can write anyway, so look
    try:
        command = [home / "bin" / "flocktui", "run", "mine.yaml", "--printshellcmds"]
        options = ["--config", "name=a trial"]
        done = subprocess.run([*command, *options], cwd=work, capture_output=True, text=True)
    finally:
        subprocess.run(["chmod", "-R", "u+w", home], check=True)
    assert done.returncode == 0, done.stderr
    assert str(packages / "flocktui" / "engine" / "workflow" / "launch.py") in done.stderr
    assert ",travel,2," in (work / "results/a trial/summary.csv").read_text()
    assert [path.name for path in packages.iterdir() if not path.suffix] == ["flocktui"]
    assert listing() == before
    for data in (
        "flocktui/engine/report/templates/report.html",
        "flocktui/workflow/config/thesis.yaml",
        "flocktui/tui/app.tcss",
    ):
        assert (packages / data).is_file()
