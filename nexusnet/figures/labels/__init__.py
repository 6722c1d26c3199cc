"""Placing labels near their points, clear of each other and of the drawing."""
