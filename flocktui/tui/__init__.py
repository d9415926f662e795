"""The terminal UI. Only this folder uses Textual."""
