"""Named arrays of equal length: the form in which tasks give results and stores keep them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

#: One-dimensional arrays of equal length, by name: numbers, flags, text or arrays.
Columns = Mapping[str, NDArray[Any]]


def count_rows(columns: Columns) -> int:
    """The length that all the columns share."""
    return len(next(iter(columns.values())))


def column_or_nan(columns: Columns, name: str) -> NDArray[Any]:
    """A column, or NaN in every row if it is missing."""
    return columns[name] if name in columns else np.full(count_rows(columns), np.nan)


def join_columns(parts: Sequence[Columns]) -> Columns:
    """One part after another. A column that some lack, such as a rare curve, is NaN there."""
    names = dict.fromkeys(name for part in parts for name in part)
    return {name: np.concatenate([column_or_nan(part, name) for part in parts]) for name in names}


def join_curves(by_run: Mapping[int, Mapping[str, Any]]) -> Columns:
    """The curves of some runs, with their numbers in a column `run`."""
    arrays = {run: {name: np.asarray(own[name]) for name in own} for run, own in by_run.items()}
    return join_columns(
        [{"run": np.full(count_rows(own), run), **own} for run, own in arrays.items()]
    )
