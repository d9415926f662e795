"""A study file, checked and resolved into a manifest."""
