"""Choosing a turn's guess by how it splits the candidates."""
