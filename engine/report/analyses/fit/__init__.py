"""The figures and the tables of a fit."""

from .fit_figures import figures
from .fit_tables import tables

__all__ = ["figures", "tables"]
