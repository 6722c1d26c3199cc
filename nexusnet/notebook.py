"""How a notebook shows a value.

The model must not import the figures, which are built on it. So the top-level package sets `draw`.
"""

from collections.abc import Callable

draw: Callable[[object], str]


class Drawable:
    def _repr_svg_(self) -> str:
        return draw(self)  # noqa: F821
