import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from tests.studies import DEMO, store_study

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    """A results folder for tests that only read: the study `demo`, without its report."""
    results = tmp_path_factory.mktemp("stored") / "results"
    store_study(results, DEMO, "demo")
    return results


@pytest.fixture
def results(stored, tmp_path):
    """A copy of `stored`, for tests that change it."""
    return Path(shutil.copytree(stored, tmp_path / "results"))
