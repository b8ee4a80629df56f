"""DEAP's operators and loops as parts of a search."""
