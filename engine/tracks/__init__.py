"""Converts tables of real birds' tracks to a run. A fix is one bird's position at one time."""
