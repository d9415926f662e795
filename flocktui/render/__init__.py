"""Runs as characters."""
