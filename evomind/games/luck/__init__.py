"""The luck of the feedback, worked out from a finished game. No solver may import this."""
