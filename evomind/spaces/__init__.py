"""The codes that a search moves among: sampling, checking and diversity."""
