"""The runs of twelve algorithms on PBO's first 23 functions. COPYRIGHT explains the file."""

import csv
import functools
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

SOURCE = "Doerr and co-authors (2019)"
LENGTH, FUNCTIONS, BUDGET = 100, 23, 1_000_000


class Runs(NamedTuple):
    """One algorithm's runs on one function."""

    target: float
    hits: list[int]  #: the evaluations of each run that reached the target
    misses: list[int]  #: and of each that did not
    mean_best: float


@functools.cache
def published_runs(function: int) -> Mapping[str, Runs]:
    """Each algorithm's runs, by its published name."""
    with Path(__file__).with_name("pbo.csv").open(encoding="utf-8", newline="") as file:
        return {
            row["algorithm"]: Runs(
                float(row["target"]),
                list(map(int, row["hits"].split())),
                list(map(int, row["misses"].split())),
                float(row["mean_best"]),
            )
            for row in csv.DictReader(file)
            if int(row["function"]) == function
        }
