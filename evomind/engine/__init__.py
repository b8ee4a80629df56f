"""Populations, rates, and the one driver of every search. It knows no game and no problem."""
