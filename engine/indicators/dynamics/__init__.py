"""How birds follow each other over time. docs/dynamics.md defines the measures."""
