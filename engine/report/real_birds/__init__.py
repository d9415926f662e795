"""The report's chapter on real flights, and on the simulated birds that stand beside them."""
