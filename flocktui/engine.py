"""Stands in for the link flocktui/engine in a copy that has lost it, such as an unpacked zip.

This module replaces itself with the package in engine/. Where the link exists, it is never run.
"""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

spec = spec_from_file_location(__name__, Path(__file__).parents[1] / "engine" / "__init__.py")
assert spec is not None
assert spec.loader is not None
sys.modules[__name__] = module_from_spec(spec)
spec.loader.exec_module(sys.modules[__name__])
