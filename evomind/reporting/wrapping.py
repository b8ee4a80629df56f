"""Wrapping, for the study's files."""

from evomind.core.wrapping import wrap as wrap
