"""The three models that the thesis argues against. docs/beyond.md states them in words."""
