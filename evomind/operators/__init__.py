"""Operators: each owns its keys, and works on a whole population."""
