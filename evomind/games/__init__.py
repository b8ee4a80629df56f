"""Rules, notation, scoring, the solver protocol and the referee."""
