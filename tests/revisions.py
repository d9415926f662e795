"""Renews the record of revisions: python -m tests.revisions [CHANGED ...]

Run it after any edit to code that flies or measures. Where the golden numbers are
as recorded, the revision stays, and users' stored runs stay in use. Where they are not, it refuses,
unless you name that entry, as in "model large". It then gets a new revision, and belongs in the
changelog.

Sines and cosines differ between maths libraries and processors, so numbers that use them are
recorded for each kind of machine. On a new kind, it takes them from the commit that last changed
the record.
"""

import hashlib
import json
import platform
import subprocess
import sys
import tempfile
from functools import cache
from importlib.metadata import version
from pathlib import Path

import llvmlite.binding as llvm
import numpy as np

import flocktui
from flocktui.engine.core.final_states import FinalStates
from flocktui.engine.indicators.dynamics.measures import MEASURES
from flocktui.engine.indicators.flocks import split_into_flocks
from flocktui.engine.indicators.frames import Frames
from flocktui.engine.indicators.measuring import measure_flight, measure_frames
from flocktui.engine.indicators.registry import INDICATORS
from flocktui.engine.indicators.views import Frame, WholeFlight
from flocktui.engine.models.flight import Streams
from flocktui.engine.models.registry import make_model
from flocktui.engine.models.starts import place
from flocktui.engine.plugins.revisions import RECORD, built_in_code
from flocktui.engine.simulation.fly import fly_run
from flocktui.engine.support.sources import ENGINE
from tests.engine.cases import golden_models

_SCIPY = "scipy " + ".".join(version("scipy").split(".")[:2])  # its FFTs round differently
MACHINE = " ".join([platform.machine(), llvm.get_host_cpu_name(), *platform.libc_ver(), _SCIPY])
ANY_MACHINE = "any"
_EXACT = ("large", "small")
_INEXACT = ("opening_angle", "tip_spacing_sd", "depth_sd", "spacing_correlation", "reciprocity")


def digest(arrays):
    content = hashlib.sha256()
    for array in map(np.asarray, arrays):
        plain = (
            array.astype("S12") if array.dtype.kind == "U" else np.nan_to_num(array + 0.0, nan=-7)
        )
        content.update(plain.tobytes())
    return content.hexdigest()[:16]


@cache
def runs(name):
    return [
        fly_run(model, seed, seed, keep_frames=True)
        for seed, model in enumerate(golden_models(name))
    ]


def flights(name):
    for run in runs(name):
        yield from map(run.full_track, run.tracks)
        yield from (*run.traits.values(), *run.results.values())


@cache
def measured(name):
    every = [one for one in INDICATORS.values() if not one.location and one.of == "frame"]
    return [
        measure_frames(Frames.of_run(run, np.array([0, 10, run.setup.steps])), every)
        for run in runs(name)
    ]


def values(indicator, models):
    if INDICATORS[indicator].of == "flight":
        some = (run for name in models for run in runs(name)[:8])
        return (measure_flight(run, [INDICATORS[indicator]])[indicator] for run in some)
    return (columns[indicator] for name in models for columns in measured(name))


class Nudged(type(make_model({}))):
    title = "Nudged"

    def turn(self, bird, rng):
        move = super().turn(bird, rng)
        return move._replace(dx=move.dx + (rng.random() + len(bird.seen)) / 50)


class Thrifty(flocktui.Migrants):
    title = "Thrifty"

    def turn(self, bird, rng):
        bird.state["is_cheaper_to_the_left"] = bird.power_at(-1, 0) < bird.power - 1e-9
        bird.state["sees"] = len(bird.seen)
        return super().turn(bird, rng)


def plugins_interface():
    """What a plugin is given: streams, starts, turns in Python, and the views of a run."""
    streams = Streams(1, 2)
    yield from (streams.start.random(9), streams.flight.random(9), streams.turn.random(9))
    yield from (*place("random", 9, 7, 5, streams.start), *place("line", 9, 7, 5, streams.start))
    for memory in (0, 0.5):
        yield from (
            Nudged(birds=12, steps=300, memory=memory).fly(streams, True).every_track().values()
        )
    thrifty = Thrifty(birds=6, steps=200, stamina=40, delay=2).fly(streams, True)
    yield from (thrifty.x, thrifty.y, *map(thrifty.tracks.get, ("is_cheaper_to_the_left", "sees")))
    yield flocktui.interference(np.linspace(-4, 4, 33), [[0], [0.3]]).round(9)
    for run in runs("large")[:20]:
        frame = Frame(*split_into_flocks(Frames.of_final_states(FinalStates.of([run]))), 0)
        yield from (frame.x, frame.y, frame.z, frame.follows, WholeFlight(run).follows)


def golden(key):
    """Digests of the numbers that an entry's code gives, by the machines on which they hold."""
    kind, _, name = key.partition(" ")
    if kind == "model":
        return {ANY_MACHINE if name in (*_EXACT, "scatter") else MACHINE: digest(flights(name))}
    if name in (*MEASURES, "watts_saved"):  # no other model gives them a value
        return {MACHINE: digest(values(name, ["dynamic"]))}
    if kind == "indicator":
        exact = {} if name in _INEXACT else {ANY_MACHINE: digest(values(name, _EXACT))}
        return exact | {MACHINE: digest(values(name, ["large", "flake", "migrants"]))}
    return {ANY_MACHINE: digest(plugins_interface())}


def with_this_machine(record):
    """The record, with the numbers that the code which it describes gives on this machine."""
    is_edited = any(
        record.get(key, {}).get("code") != code for key, code in built_in_code().items()
    )
    if not is_edited or any(MACHINE in entry["golden"] for entry in record.values()):
        return record
    root = ENGINE.parent
    log = ["git", "log", "-1", "--format=%H", "--", RECORD.resolve()]
    commit = subprocess.run(log, cwd=root, capture_output=True, text=True).stdout.strip()
    if not commit:
        return record
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", commit], cwd=root, capture_output=True).stdout
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        subprocess.run([sys.executable, "-m", "tests.revisions"], cwd=folder, check=True)
        return json.loads(Path(folder, RECORD.resolve().relative_to(root)).read_bytes())


def renewed(record, changed):
    entries, faults = {}, []
    for key, code in built_in_code().items():
        old, now = record.get(key), golden(key)
        if old is None or key in changed:
            entries[key] = {"code": code, "revision": code, "golden": now}
            continue
        if any(old["golden"].get(machine, own) != own for machine, own in now.items()):
            faults.append(f'"{key}" gives other numbers. If it should, name it.')
        elif old["code"] != code and not now.keys() <= old["golden"].keys():
            faults.append(f'"{key}" has no record for this machine. Run this before you edit.')
        entries[key] = {**old, "code": code, "golden": old["golden"] | now}
    return entries, faults


if __name__ == "__main__":
    entries, faults = renewed(with_this_machine(json.loads(RECORD.read_bytes())), sys.argv[1:])
    if faults:
        sys.exit("\n".join(faults))
    RECORD.write_text(json.dumps(entries, indent=1) + "\n", encoding="utf-8")
