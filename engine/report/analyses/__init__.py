"""Draws an analysis's dataset. Each kind's module has `figures` and `tables`, of that alone."""
