"""The (mu, lambda) evolutionary algorithm (Beyer and Schwefel, 2002)."""

from typing import Self

from pydantic import model_validator

from evomind.algorithms.mu_plus_lambda import MuPlusLambda
from evomind.core.errors import InputError
from evomind.operators.replacement import Comma


class MuCommaLambda(MuPlusLambda):
    """Random parents breed offspring, and the best of the offspring alone live on."""

    name = "mu-comma-lambda"
    survive: Comma = Comma()

    @model_validator(mode="after")
    def _enough_offspring(self) -> Self:
        if self.offspring < self.population:
            raise InputError(
                f"offspring={self.offspring} cannot fill population={self.population}, "
                "since no parent lives on; breed at least as many"
            )
        return self
