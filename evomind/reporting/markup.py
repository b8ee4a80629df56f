"""The table, for the study's files."""

from evomind.core.tabular import Table as Table
