"""Runs to numbers. An indicator takes arrays, so that all models are scored alike."""

from . import built_in  # noqa: F401  (it registers them)
