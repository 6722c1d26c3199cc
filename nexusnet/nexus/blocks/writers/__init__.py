"""A function for each block, which turns a model value into the tree of the block's rule.

Writers are kept apart from readers so that a job that only writes NEXUS does not import lark.
"""
