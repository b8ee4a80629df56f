"""The `reproduce` command."""

from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from evomind.cli.options import Allowed, Answers, Jobs, Json, Seed
from evomind.cli.output import print_json, print_tables, progress_bar

if TYPE_CHECKING:
    from evomind.reproduction.groups import Reproduction

app = typer.Typer()


@app.command()
def reproduce(
    groups: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[GROUP]...",
            help="scoring, swaszek, knuth, pressure, berghman, optimal, fallout, wordle or theory.",
            show_default="all",
        ),
    ] = None,
    slow: Annotated[bool, typer.Option("--slow", help="Include the slow figures.")] = False,
    seed: Seed = 0,
    answers: Answers = None,
    allowed: Allowed = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Recompute published figures, and say whether each one holds.

    The exit status is 1 if any figure differs.

    Example: evomind reproduce knuth pressure
    """
    import evomind.reproduction.groups

    with progress_bar("figures") as progress:
        result = evomind.reproduction.groups.reproduce(
            groups or (),
            slow=slow,
            seed=seed,
            answers=answers,
            allowed=allowed,
            jobs=jobs,
            progress=progress,
        )
    if as_json:
        print_json(asdict(result))
    else:
        print_tables(result.tables)
        print()
        _print_summary(result)
    if not result.reproduced:
        raise typer.Exit(1)


def _print_summary(result: "Reproduction") -> None:
    from evomind.reproduction.sampled import FALSE_ALARM_RATE, TEST_LEVEL

    verdicts = Counter(row.verdict for row in result.rows)
    tally = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    print(f"{len(result.rows)} figures: {tally}.")
    if verdicts.keys() != {"exact"}:
        print(
            "Sampled figures allow for both sides' error (means: t-test; counts: Fisher's exact "
            f"test; each at\np = {TEST_LEVEL:.5f}), so at most one whole run in "
            f"{1 / FALSE_ALARM_RATE:,.0f} raises a false alarm."
        )
    if "inconclusive" in verdicts:
        print("A figure is inconclusive if a plausible wrong algorithm might have passed as well.")
    if result.left_out:
        print("\nLeft out as slow (add --slow):", *result.left_out, sep="\n  ")
