"""Tells what in a flight, or between cells, is more than chance."""
