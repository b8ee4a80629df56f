"""Knuth's strategy as kubabuda/mastermind.net measured it, and the other one-step rules."""

from evomind.lab.benchmark import benchmark
from evomind.reproduction.figures import Context, ExactFigure
from evomind.reproduction.measurements import SOURCE, exact_rows, sample_passes
from evomind.reproduction.sampled import Checked, MeanFigure, Rival, Sample


def _total(board: str, solver: str, total: int, worst: int) -> ExactFigure:
    def measure(context: Context) -> str:
        [result] = benchmark(board, solver, runs="all", adjust=False, jobs=context.jobs)
        return f"{result.total_guesses}, {result.max_guesses}"

    name = f"{solver} on {board}: total, worst"
    return ExactFigure(name, "independent check", published=f"{total}, {worst}", measure=measure)


def _without_minimax(board: str, opener: str, count: int | None, passes: int) -> Rival[Sample]:
    solver = f"swaszek-random:opener={opener}"
    return Rival(
        "playing any possible code",
        lambda context: context.once(sample_passes, board, solver, count, passes),
    )


FIGURES = [
    *exact_rows("4x6", "knuth:opener=1122", 4.47608, "5 (3111)"),
    *exact_rows("5x8", "knuth:opener=11122", 5.393, "7 (55321)", count=1000),
    MeanFigure(
        "knuth-random:opener=1122 on 4x6: mean",
        SOURCE,
        published=[4.48071],
        runs=6**4,
        measure=lambda context: sample_passes(context, "4x6", "knuth-random:opener=1122", None, 4),
        rival=_without_minimax("4x6", "1122", None, 4),
    ),
    MeanFigure(
        "knuth-random:opener=11122 on 5x8, first 1000 secrets: mean",
        SOURCE,
        published=[5.24],
        runs=1000,
        decimals=2,
        measure=lambda context: sample_passes(context, "5x8", "knuth-random:opener=11122", 1000, 2),
        rival=_without_minimax("5x8", "11122", 1000, 2),
        checked=Checked(5.34, 0.02),
        note="an independent program does not reproduce the published mean either",
        slow=True,
    ),
    _total("4x6", "knuth:opener=1123", 5803, 6),
    _total("4x6", "most-parts:opener=1123", 5668, 6),
    _total("4x6", "expected-size:opener=1123", 5696, 6),
    _total("4x6", "entropy:opener=1123", 5680, 6),
    _total("5x8", "knuth:opener=11223", 183775, 7),
    _total("5x8", "most-parts:opener=11223", 181834, 8),
    _total("5x8", "expected-size:opener=11223", 180200, 7),
    _total("5x8", "entropy:opener=11223", 179704, 7),
]
