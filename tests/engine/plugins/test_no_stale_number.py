"""After any edit, a study gives the number that it would give in a fresh folder."""

import sys

import pytest

import flocktui
from tests.engine.plugins.edits import AT_IMPORT, MORE, write
from tests.studies import plan_for, store_study


@pytest.mark.filterwarnings("ignore:.*is multi-threaded:DeprecationWarning")  # of a fork
@pytest.mark.parametrize(
    ("name", "user"),
    [
        # The plain tests try each way of reading with one kind of user, and the slow ones the rest.
        pytest.param(
            name, user, marks=[pytest.mark.slow] * (name in AT_IMPORT or (index + kind) % 2)
        )
        for index, name in enumerate([*MORE, *AT_IMPORT])
        for kind, user in enumerate(["indicator", "model"])
    ],
)
def test_an_edit_gives_a_fresh_folders_number(tmp_path, monkeypatch, forget_plugins, name, user):
    path = sys.path

    def as_a_new_process(folder, number):
        forget_plugins()
        monkeypatch.setattr(sys, "path", list(path))
        study = write(folder, name, number, user, monkeypatch.setenv)
        monkeypatch.chdir(folder)
        return folder / "results", study

    def value(results, study):
        runs = flocktui.load(store_study(results, study)[0])
        return runs["w" if user == "indicator" else "used"].item()

    old = value(*as_a_new_process(tmp_path / "edited", 2))
    assert plan_for(*as_a_new_process(tmp_path / "edited", 2)).jobs.is_current
    new = value(*as_a_new_process(tmp_path / "edited", 3))
    if "§" in "".join((AT_IMPORT | MORE)[name]):  # the edit adds a file
        as_a_new_process(tmp_path / "fresh", 2)
    assert old != new == value(*as_a_new_process(tmp_path / "fresh", 3))
