"""Stores a study with the workflow's own jobs, but in this process."""

from engine.store.gather import gather
from engine.study.resolve import read_study
from engine.workflow.jobs import simulate

DEMO = """
runs: 12
trajectories: 6
sweeps:
  angle:
    birds: 15
    search_angle: [170, 180]
  big:
    birds: 35
    runs: 2
  rival:
    model: flake
    birds: 8
    steps: 100
    runs: 2
"""


def study_from(folder, text, name="mine", **overrides):
    path = folder / f"{name}.yaml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_study(path, overrides)


def store_study(results, text, name="mine", **overrides):
    results.mkdir(exist_ok=True)
    manifest = study_from(results.parent, text, name, **overrides)
    folder = results / manifest.name
    for _, file in manifest.run_files():
        if not (folder / file.path).exists():
            simulate(folder, manifest, str(folder / file.path))
    gather(folder, manifest)
    return folder, manifest


def run_file(results, cell):
    """`cell` is the readable part of its folder's name."""
    (path,) = results.glob(f"*/runs/{cell}-{'?' * 12}/*.nc")
    return path
