"""The rules by which birds fly. A model knows nothing of files, indicators or screens."""

from importlib import import_module

# Each registers itself. By name, so that no model's fingerprint takes in the others.
for _module in ("thesis.large", "thesis.small", "rivals.boids", "rivals.fuzzy", "migrants.models"):
    import_module(f"{__name__}.{_module}")
