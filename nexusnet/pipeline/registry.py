"""The registry of methods."""

from nexusnet.model import Characters, Distances, Network, Splits, Trees

CHAIN: tuple[type, ...] = (Characters, Distances, Trees, Splits, Network)
"""The blocks that an analysis saves, in the order in which they can follow each other."""
