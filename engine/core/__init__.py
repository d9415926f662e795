"""The run, its space, and the words that describe it. It knows no model and no file."""
