"""NEXUS files: a lossless document of blocks, each decoded to a model value on first use."""

from nexusnet.nexus.dialects import in_dialect
from nexusnet.nexus.document import Document, parse, problems
from nexusnet.nexus.spelling import Dialect
from nexusnet.nexus.syntax.text import is_nexus

__all__ = ["Dialect", "Document", "in_dialect", "is_nexus", "parse", "problems"]
