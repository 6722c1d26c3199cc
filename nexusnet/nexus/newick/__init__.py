"""Trees in Newick format. Many are read or written at once, as arrays, and so at any depth."""

from nexusnet.nexus.newick.reading import parse_newick
from nexusnet.nexus.newick.writing import format_newick, format_trees, in_postorder

__all__ = ["format_newick", "format_trees", "in_postorder", "parse_newick"]
