"""Drawing a scene with matplotlib, and saving the figure as SVG, PDF or PNG."""
