"""Running methods on a Document.

`registry` lists the methods, `recipe` reads and writes the steps that a file records, `planner`
chooses the steps that lead to a block, and `runner` takes them. `stages` has the public functions.
"""
