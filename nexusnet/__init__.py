"""Exact, fast split networks on SplitsTree-compatible NEXUS files."""

import lazy_loader

from nexusnet import notebook

__version__ = "0.2.0"

# The names of __init__.pyi are imported on first use, so that the command line starts at once.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

notebook.draw = lambda value: __getattr__("plot")(value)._repr_svg_()
