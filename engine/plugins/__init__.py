"""Users' own models and indicators: defining, loading and fingerprinting them."""
