"""OneMax: the simplest hill."""

import numpy as np

from evomind.core.arrays import Floats, Genes
from evomind.core.members import kernel_method
from evomind.core.settings import number
from evomind.problems.hidden import HiddenOptimum
from evomind.spaces.space import MAX_LENGTH, MAX_VALUES, Space


class OneMax(HiddenOptimum):
    """Counts the genes that agree with the optimum."""

    name = "onemax"
    length: int = number(100, 1, MAX_LENGTH, "genes in a code")
    values: int = number(2, 2, MAX_VALUES, "values that a gene can take")

    @property
    def space(self) -> Space:
        return Space(self.length, self.values)

    @property
    def best(self) -> float:
        return self.length

    @kernel_method
    def value(self, genes: Genes, optimum: Genes, values: Floats) -> None:
        for row in range(len(genes)):
            matches = np.uint16(0)  # narrow, so that a vector holds many
            for place in range(len(optimum)):
                matches = np.uint16(matches + (genes[row, place] == optimum[place]))
            values[row] = matches
