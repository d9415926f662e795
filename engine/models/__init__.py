"""The rules by which birds fly. A model knows nothing of files, indicators or screens."""

from importlib import import_module

# Importing a module registers its models. They are imported by name and not by an import
# statement, so that one model's fingerprint does not include the other models' code.
for _module in (
    "thesis.large",
    "thesis.small",
    "rivals.boids",
    "rivals.fuzzy",
    "migrants.models",
    "scatter",
    "dynamic.model",
):
    import_module(f"{__name__}.{_module}")
