"""Turning a split network, haplotype network or tree into a scene."""
