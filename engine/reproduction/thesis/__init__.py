"""The thesis's claims, figures and published means."""
