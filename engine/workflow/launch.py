"""Starts a job: python -P launch.py FOLDER JOB [ARGUMENT]

It loads the engine that lies around this file, and no other package of that name. So a job runs
the code that planned it, even in a conda environment that does not have flocktui.
"""

import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path


def _load_engine() -> None:
    spec = spec_from_file_location("engine", Path(__file__).parents[1] / "__init__.py")
    assert spec is not None
    assert spec.loader is not None
    sys.modules["engine"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["engine"])


# Also in the report's worker processes, which import this file under another name.
if __name__ in ("__main__", "__mp_main__"):
    _load_engine()
if __name__ == "__main__":
    import_module("engine.workflow.jobs").main(*sys.argv[1:])
