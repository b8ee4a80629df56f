"""The published runs of four algorithms on three PBO functions, which we have compiled."""

from functools import partial
from statistics import fmean

from evomind.lab.published.runs import BUDGET, LENGTH, SOURCE, published_runs
from evomind.reproduction.measurements import sample_runs
from evomind.reproduction.sampled import MeanFigure, Rival

_PROBLEMS = {1: "onemax", 2: "leading-ones", 19: "ising"}
_SOLVERS = {
    "RLS": "rls:",
    "(1+1) EA_>0": "one-plus-one:resample=true,",
    "(1+1) fGA": "one-plus-one:resample=true,mutation=heavy-tailed,",
    "(1+(λ,λ)) GA": "one-plus-lambda-lambda:",
}
_RIVALS = {
    "RLS": ("flipping each bit with the chance 1/n", "one-plus-one:"),
    "(1+1) EA_>0": ("evaluating unchanged children", "one-plus-one:"),
    "(1+1) fGA": ("evaluating unchanged children", "one-plus-one:mutation=heavy-tailed,"),
    "(1+(λ,λ)) GA": ("a fixed λ of 16", "one-plus-lambda-lambda:offspring=16,factor=1,"),
}
#: Where eleven runs cannot tell the usual rival from the algorithm.
_CRUDER_RIVALS = {
    (1, "(1+1) EA_>0"): ("a rate of 3/n", "one-plus-one:resample=true,mutation=0.03,"),
    (2, "(1+(λ,λ)) GA"): ("a fixed λ of 1", "one-plus-lambda-lambda:factor=1,"),
    (19, "(1+(λ,λ)) GA"): ("a fixed λ of 1", "one-plus-lambda-lambda:factor=1,"),
}
_RING, _RUNS, _RING_RUNS = 19, 400, 100


def _figure(function: int, algorithm: str) -> MeanFigure:
    """A run that misses the optimum counts with its budget, on both sides."""
    theirs, solver = published_runs(function)[algorithm], _SOLVERS[algorithm]
    runs, (fault, wrong) = _RUNS, _RIVALS[algorithm]
    if function == _RING:  # its runs vary so much that only a gross fault shows
        runs, fault, wrong = _RING_RUNS, "giving up on plateaus", f"{solver}stagnation=100,"
    fault, wrong = _CRUDER_RIVALS.get((function, algorithm), (fault, wrong))
    problem = f"{_PROBLEMS[function]}:length={LENGTH}"
    return MeanFigure(
        f"{algorithm} on F{function}, {_PROBLEMS[function]}: mean evaluations",
        SOURCE,
        published=[round(fmean(theirs.hits + theirs.misses), 1)],
        runs=len(theirs.hits + theirs.misses),
        measure=partial(sample_runs, problem, f"{solver}budget={BUDGET}", runs),
        rival=Rival(fault, partial(sample_runs, problem, f"{wrong}budget={BUDGET}", runs // 4)),
        slow=function == _RING,
    )


FIGURES = [_figure(function, algorithm) for function in _PROBLEMS for algorithm in _SOLVERS]
