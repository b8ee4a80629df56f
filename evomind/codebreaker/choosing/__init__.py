"""Choosing a turn's guess by how it splits the candidates. See docs/guess-choice.md."""
