"""The thesis's future work (§7.2), by rules of our own. docs/beyond.md states them in words."""
