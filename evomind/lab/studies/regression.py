"""A smooth model of the trials: a parabola for each range, and a level for each choice.

It is a random-effects meta-regression. A trial's mean strays from the model by the noise of its
runs, which is known, and by what the model misses, which is estimated (Paule and Mandel, 1982).
"""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from evomind.core.arrays import Floats
from evomind.lab.statistics import ALPHA
from evomind.lab.studies.space import Choices, Dimension, SearchSpace, Value

_FEWEST_SPARE_TRIALS = 4  # beyond the coefficients, or the misfit cannot be estimated
_TINY = 1e-10  # of the values' spread: stands in for the noise of runs that have none
_KNOTS, _FEWEST_IN_A_PIECE = 8, 3
_COST_OF_A_COEFFICIENT = 4  # in deviance: about what a test at 5% asks. A knot's place costs half


class Shape(NamedTuple):
    """A polynomial, or a line that bends at some knots. A range is scaled to run from -1 to 1."""

    degree: int
    knots: tuple[float, ...] = ()


class Band(NamedTuple):
    """The model's values at some points, with the 95% interval of each."""

    mean: Floats
    low: Floats
    high: Floats


class _Term:
    """The columns of one parameter. They are zero in a trial in which nothing reads it."""

    def __init__(self, dimension: Dimension, tried: Sequence[Value], shape: Shape) -> None:
        self._dimension, self._levels = dimension, list(dict.fromkeys(tried))
        self._degree, self._knots = min(shape.degree, len(self._levels) - 1), shape.knots
        self.tried = self._raw(tried)
        self._center = self.tried.mean(axis=0)

    def columns(self, values: Sequence[Value | None]) -> Floats:
        read = [value for value in values if value is not None]
        columns = np.zeros((len(values), len(self._center)))
        if read:
            columns[[value is not None for value in values]] = self._raw(read) - self._center
        return columns

    def trend(self, values: Sequence[Value | None]) -> Floats:
        """The columns that an interaction multiplies: of a range, only the straight line."""
        return self.columns(values)[:, : None if isinstance(self._dimension, Choices) else 1]

    def _raw(self, values: Sequence[Value]) -> Floats:
        if isinstance(self._dimension, Choices):
            return np.array([[value == one for one in self._levels[1:]] for value in values], float)
        numbers = np.array([self._dimension.low, self._dimension.high, *values], float)
        low, high, *places = np.log(numbers) if self._dimension.log else numbers
        scaled = 2 * (np.array(places) - low) / (high - low) - 1
        powers = scaled[:, None] ** np.arange(1, self._degree + 1)
        return np.hstack([powers, np.maximum(scaled[:, None] - self._knots, 0)])


class Surface:
    """The model of `values`, which were measured at `points` with the variances `noise`."""

    def __init__(
        self,
        space: SearchSpace,
        points: Sequence[Mapping[str, Value]],
        values: Floats,
        noise: Floats,
        pair: tuple[str, str] | None,
        shapes: Mapping[str, Shape],
    ) -> None:
        """`space` holds the parameters that vary. A `pair` of them may interact.

        A range is a parabola, unless `shapes` gives it another shape.
        """
        self._pair = pair
        for degree in (2, 1):  # with few trials, straight lines must do
            self._terms = {
                name: _Term(
                    dimension,
                    [p[name] for p in points if name in p],
                    shapes.get(name, Shape(degree)),
                )
                for name, dimension in space.items()
            }
            blocks = self._blocks(points)
            design = np.hstack(list(blocks.values()))
            self._spare = len(points) - int(np.linalg.matrix_rank(design))
            if self.determined:
                break
        else:
            return
        self._owners = np.array([name for name, block in blocks.items() for _ in block.T], object)
        noise = np.maximum(noise, (_TINY * (np.ptp(values) or 1)) ** 2)
        weights = (noise + _misfit(design, values, noise, self._spare)) ** -0.5
        self._design, self._values = design * weights[:, None], values * weights
        self._inverse = np.linalg.pinv(self._design)
        self._coefficients = self._inverse @ self._values
        knots = sum(len(shape.knots) for shape in shapes.values())
        #: The lower, the better the trials support this model.
        self.penalized_deviance = (
            _squares(self._design, self._values)
            - 2 * float(np.log(weights).sum())
            + _COST_OF_A_COEFFICIENT * (design.shape[1] + knots / 2)
        )

    @property
    def determined(self) -> bool:
        """Whether there are enough trials. Without them, nothing else may be asked."""
        return self._spare >= _FEWEST_SPARE_TRIALS

    def shapes(self, name: str) -> Iterator[Shape]:
        """The shapes that the trials could show of a range."""
        yield from (Shape(1), Shape(2))
        places = self._terms[name].tried[:, 0]
        grid = np.linspace(places.min(), places.max(), _KNOTS + 2)[1:-1].tolist()
        for knots in (*itertools.combinations(grid, 1), *itertools.combinations(grid, 2)):
            if np.histogram(np.unique(places), [-2, *knots, 2])[0].min() >= _FEWEST_IN_A_PIECE:
                yield Shape(1, knots)

    def p_value(self, name: str) -> float:
        """How often noise alone would explain as much as this parameter, or `INTERACTION`, does.

        The model misses most where the settings are worst, and there a few trials can pass for an
        effect. So it takes the larger p-value of the F-test and of one that trusts no trial more
        than its own residual allows (MacKinnon and White's HC3, 1985).
        """
        own = self._owners == name
        others = self._design[:, ~own]
        count = int(np.linalg.matrix_rank(self._design) - np.linalg.matrix_rank(others))
        if not count:
            return math.nan
        plain = _squares(others, self._values) - _squares(self._design, self._values)
        leverage = np.einsum("ij,ji->i", self._design, self._inverse)
        residuals = self._values - self._design @ self._coefficients
        # A trial that the model must fit exactly has no residual, and gets the usual variance.
        left_out = np.where(leverage < 1 - 1e-6, residuals / np.maximum(1 - leverage, 1e-6), 1)
        influence = self._inverse[own] * left_out
        coefficients = self._coefficients[own]
        robust = coefficients @ np.linalg.pinv(influence @ influence.T) @ coefficients
        return float(special.fdtrc(count, self._spare, max(0, min(plain, robust)) / count))

    def band(self, points: Sequence[Mapping[str, Value]]) -> Band:
        """The model at some points. A parameter that a point lacks has its average effect."""
        design = np.hstack(list(self._blocks(points).values()))
        mean = design @ self._coefficients
        errors = np.linalg.norm(design @ self._inverse, axis=1)
        margin = special.stdtrit(self._spare, 1 - ALPHA / 2) * errors
        return Band(mean, mean - margin, mean + margin)

    def _blocks(self, points: Sequence[Mapping[str, Value]]) -> dict[str, Floats]:
        values = {name: [point.get(name) for point in points] for name in self._terms}
        blocks = {"": np.ones((len(points), 1))}
        blocks |= {name: term.columns(values[name]) for name, term in self._terms.items()}
        if self._pair:
            one, other = (self._terms[name].trend(values[name]) for name in self._pair)
            blocks[INTERACTION] = (one[:, :, None] * other[:, None]).reshape(len(points), -1)
        return blocks


#: Stands for the pair in `Surface.p_value`. No key is spelled like this.
INTERACTION = ":"


def _misfit(design: Floats, values: Floats, noise: Floats, spare: int) -> float:
    """The variance to add to each trial's noise for the residuals to be as large as expected."""

    def excess(misfit: float) -> float:
        weights = (noise + misfit) ** -0.5
        return _squares(design * weights[:, None], values * weights) - spare

    if excess(0) <= 0:
        return 0.0
    most = 2 * _squares(design, values) / spare
    return float(optimize.brentq(excess, 0, most, xtol=most * 1e-9))


def _squares(design: Floats, values: Floats) -> float:
    """The sum of the squared residuals of a least-squares fit."""
    return float(np.square(values - design @ np.linalg.lstsq(design, values, rcond=None)[0]).sum())
