"""The three models that the thesis argues against. docs/rivals.md states them in words."""
