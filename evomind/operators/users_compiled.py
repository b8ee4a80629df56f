"""Users' compiled functions as operators. Each template below is compiled around one of them."""

from typing import Any

from numba.core import types
from numba.extending import overload

from evomind.core.arrays import Genes
from evomind.core.compiled import bound_arguments, users_function, users_method
from evomind.core.errors import Blame
from evomind.core.import_paths import Function
from evomind.core.jit import kernel
from evomind.core.randomness import random_share
from evomind.core.structs import bind
from evomind.engine.plain_fitness import is_whole
from evomind.engine.population import Population
from evomind.engine.population_type import copy_genes
from evomind.engine.search import admitted
from evomind.operators.base import Replacement, Selection, Variation

# ruff: noqa: RUF005  (Numba adds tuples more readily than it unpacks them)


def bind_compiled(function: Function, name: str, built_in: Any, supplied: int) -> Any:
    """A bound operator in the place of a built-in one, which calls `function`."""
    slot = built_in.subject.slot
    with Blame(lambda: name):
        fields = bound_arguments(function, supplied)
    base, method, template = _TEMPLATES[slot]
    if base is Variation and is_whole(function):
        template = _vary_all
    elif slot == "mate":
        fields["crossover"] = built_in.crossover
    compiled = users_method(template, function, name)
    digest = f"{template.__name__} {compiled.digest}"
    bound = bind(base(), fields, digest=digest, **{method: compiled})
    bound.users, bound.draws = name, compiled.snapshot.draws
    return bound


def _select(self: Any, population: Population, parents: Population) -> None:
    given = population.widened()
    for row in range(len(given)):
        given.origins[row] = row
    chosen = users_function(*(self.before + (given, len(parents)) + self.after))
    _overwrite(parents, chosen.genes)
    for row in range(len(parents)):
        parents.origins[row] = chosen.origins[row] % len(population)


def _vary_all(self: Any, codes: Population) -> None:
    _overwrite(codes, users_function(*(self.before + (codes.widened(),) + self.after)).genes)


def _mate_pairs(self: Any, codes: Population) -> None:
    genes, chance = codes.widened().genes, self.crossover.at(codes.search)
    for row in range(0, len(genes) - 1, 2):
        if random_share(codes.search.state) < chance:
            pair = genes[row].copy(), genes[row + 1].copy()
            children = _codes_in(users_function(*(self.before + pair + self.after)), pair)
            _store(codes, genes, row, children[0])
            _store(codes, genes, row + 1, children[1])
    _overwrite(codes, genes)


def _mutate_each(self: Any, codes: Population) -> None:
    genes = codes.widened().genes
    for row in range(len(genes)):
        given = (genes[row].copy(),)
        mutant = _codes_in(users_function(*(self.before + given + self.after)), given)[0]
        _store(codes, genes, row, mutant)
    _overwrite(codes, genes)


def _replace(self: Any, population: Population, children: Population) -> None:
    given = population.widened(), children.widened()
    survivors = users_function(*(self.before + given + self.after))
    _overwrite(population, survivors.genes)
    for row, value in enumerate(survivors.fitness):
        if value != value:
            raise ValueError("it must return evaluated codes")
        population.fitness[row] = value


_TEMPLATES: dict[str, tuple[Any, str, Any]] = {
    "select": (Selection, "choose", _select),
    "mate": (Variation, "vary", _mate_pairs),
    "mutate": (Variation, "vary", _mutate_each),
    "replace": (Replacement, "succeed", _replace),
}


@kernel
def _overwrite(population: Population, genes: Genes) -> None:
    if len(genes) != len(population):
        raise ValueError("it must return as many codes as it was asked for")
    copy_genes(population.genes, admitted(population.search, genes).genes)


@kernel
def _store(codes: Population, genes: Genes, row: int, code: Genes) -> None:
    if len(code) != genes.shape[1]:
        codes.search.refuse_shape(1, len(code))
    for place in range(len(code)):
        genes[row, place] = code[place]
        if genes[row, place] != code[place]:
            raise ValueError("it must return genes of the kind that it was given")


def _codes_in(result: Any, given: Any) -> Any:
    """For kernels: a tuple of the codes that a function returned, or else changed in place."""
    raise NotImplementedError


@overload(_codes_in)
def _choose_codes_in(result, given):  # type: ignore[no-untyped-def]
    if isinstance(result, types.NoneType):
        return lambda result, given: given
    if isinstance(result, types.BaseTuple):
        return lambda result, given: result
    return lambda result, given: (result,)
