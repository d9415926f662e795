import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from flocktui.engine.indicators.registry import INDICATORS
from flocktui.engine.models.registry import MODELS
from flocktui.engine.plugins import loading
from flocktui.engine.support.process import tune_process
from flocktui.engine.support.recording import RECORDS
from tests.studies import DEMO, store_study

tune_process()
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


@pytest.fixture(autouse=True)
def forget_plugins():
    """Call it for what a new process would know. That is also the state in which a test ends."""
    known = [(table, dict(table)) for table in (MODELS, INDICATORS)]

    def forget():
        for table, before in known:
            table.clear()
            table.update(before)
        for name, module in list(sys.modules.items()) if loading._folders else ():
            own = getattr(module, "__dict__", {})
            folders = getattr(own.get("__path__"), "_path", [None])  # of a namespace package
            if str(own.get("__file__") or folders[0]).startswith(tuple(loading._folders)):
                del sys.modules[name]
        for memory in (loading._folders, loading.PLUGIN_FILES, loading.IMPORTED, RECORDS):
            memory.clear()

    yield forget
    forget()
