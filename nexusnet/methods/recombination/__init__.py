"""The Phi test for recombination (Bruen, Philippe and Bryant 2006)."""
