"""The thesis's birds in metres and seconds. docs/dynamics.md has their equations."""
