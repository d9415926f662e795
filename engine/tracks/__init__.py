"""Tracks of real birds, from tables to a run."""
