"""General utilities that know nothing of birds."""
