"""How birds follow each other over time. docs/flight.md defines the measures."""
