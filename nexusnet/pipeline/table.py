"""The names that `rerun --from` accepts."""

from nexusnet.nexus.blocks import name_of
from nexusnet.pipeline import registry

CHAIN = tuple(map(name_of, registry.CHAIN))
