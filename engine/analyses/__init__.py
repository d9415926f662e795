"""Fits, sensitivity analyses and searches: from settings to runs, and from runs to a dataset.

The runs may be in memory or on disk. Nothing here knows which.
"""
