"""An algorithm as a solver: a turn is a search for consistent codes, and the choice of a guess."""
