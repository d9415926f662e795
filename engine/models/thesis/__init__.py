"""The two algorithms of Nathan (2007). docs/model.md states them in words."""
