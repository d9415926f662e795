"""Positions to indicators. A measure takes arrays, so that all models are scored alike."""
