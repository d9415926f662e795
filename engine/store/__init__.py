"""The files in a results folder. docs/format.md describes them."""
