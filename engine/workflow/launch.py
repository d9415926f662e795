"""Starts a job: python -P launch.py PACKAGE HOME JOB ARGUMENT

PACKAGE is the __init__.py of the flocktui that made the plan. So a job runs exactly that code, even
in a conda environment that does not have flocktui.
"""

import os
import signal
import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location


def _load_flocktui() -> None:
    spec = spec_from_file_location("flocktui", sys.argv[1])
    assert spec is not None
    assert spec.loader is not None
    sys.modules["flocktui"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["flocktui"])


# This also runs in the report's worker processes, which may import this file as __mp_main__.
if __name__ in ("__main__", "__mp_main__"):
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # compiled code ignores Python's handler
    # Nobody else opens a file that is being written, and some cluster mounts have no locks.
    os.environ["HDF5_USE_FILE_LOCKING"] = "FALSE"
    _load_flocktui()
    import_module("flocktui.engine.support.process").tune_process()
if __name__ == "__main__":
    import_module("flocktui.engine.support.orphans").end_with_parent()
    import_module("flocktui.engine.workflow.work").main(*sys.argv[2:])
