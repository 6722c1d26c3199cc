"""Exact, fast split networks on SplitsTree-compatible NEXUS files."""

import lazy_loader

from nexusnet import notebook

__version__ = "0.2.0"

# The names of __init__.pyi are imported on first use, so that the command line starts at once.
_imported, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    from nexusnet.runtime.process import without_garbage_collection

    with without_garbage_collection():  # imports make no garbage
        return _imported(name)


notebook.draw = lambda value: __getattr__("plot")(value)._repr_svg_()
