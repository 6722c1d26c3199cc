"""Haplotype networks as pies, with a tick for each mutation."""
