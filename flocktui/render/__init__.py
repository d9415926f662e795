"""Draws runs as text for the terminal, and as pictures."""
