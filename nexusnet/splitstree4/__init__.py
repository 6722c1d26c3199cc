"""What SplitsTree4 4.19.1 computes where that differs from the correct method.

The registry of methods says which function here stands in for which method.
"""

SPLITSTREE4 = "splitstree4"
"""The value of `like` that asks for these numbers."""
