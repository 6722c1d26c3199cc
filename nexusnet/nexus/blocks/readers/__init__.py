"""A lark Transformer for each block, which turns its tree into a model value."""
