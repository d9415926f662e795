"""The thesis's claims about three earlier models, and their figures."""
