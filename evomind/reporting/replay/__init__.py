"""One run with its populations, as a page or an animation."""
