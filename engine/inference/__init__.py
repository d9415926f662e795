"""Tells what in one flight is more than chance."""
