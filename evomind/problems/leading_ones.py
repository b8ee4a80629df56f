"""LeadingOnes: only one gene at a time can bring a gain (Rudolph, 1997)."""

from evomind.core.arrays import Floats, Genes
from evomind.core.members import kernel_method
from evomind.problems.onemax import OneMax


class LeadingOnes(OneMax):
    """Counts the genes that agree with the optimum, from the left up to the first that does not."""

    name = "leading-ones"

    @kernel_method
    def value(self, genes: Genes, optimum: Genes, values: Floats) -> None:
        for row in range(len(genes)):
            leading = 0
            for place in range(len(optimum)):
                if genes[row, place] != optimum[place]:
                    break
                leading += 1
            values[row] = leading
