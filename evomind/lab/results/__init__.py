"""One result type for every kind of run, and the tables that show it."""
