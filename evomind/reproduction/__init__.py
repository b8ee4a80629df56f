"""Recomputing published figures: one module per group, each with a `FIGURES` list."""
