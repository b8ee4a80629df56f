"""Terms that a newcomer may not know, each explained where an output first uses it."""

from dataclasses import replace

from evomind.core.tabular import Table

_MEANINGS = {
    "luck removed": "each game is corrected for how lucky its feedback was",
    "consistent code": "one that fits all the feedback so far",
    "intensity": "how far the parents lie above the population, in standard deviations",
    "loss of diversity": "the share of the population that becomes no parent",
    "takeover generations": "the selections until copies of the best fill the population",
    "best lost": "the runs in which the best died out instead",
    "hypervolume": "the size of the region that a run's front beats",
    "choice scorings": "codes scored against each other to choose a guess",
    "Holm": "corrected for the number of comparisons",
    "effect size": "the mean difference over its standard deviation",
}


class Glossary:
    """The terms that one output has yet to explain."""

    def __init__(self) -> None:
        self._unexplained = dict(_MEANINGS)

    def sentence(self, text: str) -> str:
        """The text, with a clause after each new term."""
        for term in list(self._unexplained):
            if f" {term}" in text:
                text = text.replace(f" {term}", f" {term} ({self._unexplained.pop(term)})", 1)
        return text

    def table(self, table: Table) -> Table:
        """The table, with a note on each new term among the names of its columns and measures."""
        names = [table.caption, *table.headers]
        names += (row[0] for row in table.rows if table.headers[0] == "measure")
        notes = [
            f"{term[0].upper()}{term[1:]}: {self._unexplained.pop(term)}."
            for term in list(self._unexplained)
            if any(term in name for name in names)
        ]
        return replace(table, notes=[*notes, *table.notes])
