"""Runs the real workflow in a folder of its own."""

import os
import shutil
import signal
import subprocess
import sys
import time

from tests.conftest import ROOT

TINY = """\
runs: 4
steps: 30
trajectories: 0
sweeps:
  a:
    model: [large, small]
    birds: [4]
    search_angle: [170]
"""


def hear_signals():
    """A shell that runs the tests in the background makes them ignore these."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def copy_checkout(folder):
    for name in ("engine", "flocktui", "config", "profiles", "envs"):
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / name, folder / name, symlinks=True, ignore=ignored)
    for name in ("Snakefile", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    return folder


def git(checkout, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", *identity, *arguments], cwd=checkout, check=True)


def commit_everything(checkout):
    git(checkout, "init", "--quiet")
    git(checkout, "add", ".")
    git(checkout, "commit", "--quiet", "--no-gpg-sign", "--message=Everything")


class Workflow:
    def __init__(self, folder, checkout=ROOT, study=TINY):
        folder.mkdir(exist_ok=True)
        self.folder, self.checkout = folder, checkout
        self.study, self.results = folder / "mine.yaml", folder / "results" / "mine"
        self.study.write_text(study, encoding="utf-8")

    def start(self, *options, cores=2, **process):
        command = [sys.executable, "-m", "snakemake", "-s", self.checkout / "Snakefile"]
        command += ["--configfile", "mine.yaml", "--cores", str(cores)]
        return subprocess.Popen(
            [*command, *options],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            **process,
        )

    def fail(self, *options, **others):
        process = self.start(*options, **others)
        output = process.communicate()[0]
        assert process.returncode != 0, output
        return output

    def run(self, *options, **others):
        """Returns the run files that it simulated, as "model/name". It may destroy none."""
        before = self.run_files()
        process = self.start(*options, **others)
        self.output = process.communicate()[0]
        assert process.returncode == 0, self.output
        after = self.run_files()
        assert before.keys() <= after.keys()
        new = [path for path in after if after[path] != before.get(path)]
        return sorted(f"{path.parent.name.split('-')[0]}/{path.name}" for path in new)

    def run_files(self):
        return {
            path: (path.stat().st_ino, path.stat().st_mtime_ns)
            for path in self.results.glob("runs/*/*.nc")
        }

    def contents(self):
        files = (path for path in self.results.rglob("*") if path.is_file())
        named = {str(path.relative_to(self.results)): path for path in files}
        return {
            name: path.read_bytes()
            for name, path in named.items()
            if not name.startswith(("logs/", ".workflow/"))
        }

    def wait_for(self, pattern, process):
        while not any(self.results.glob(pattern)):
            assert process.poll() is None, process.communicate()[0]
            time.sleep(0.005)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def python(folder, *arguments, **environment):
    """Runs Python with `folder` first on its path, and returns what it prints."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
