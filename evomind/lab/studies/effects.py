"""What each parameter does, as far as tests against noise can tell.

The evidence comes from the trials' values, from their shares of unsolved runs, and from the steps
of the path. Holm's correction covers all of these tests together, so a study calls any idle
parameter real in at most one case of twenty.
"""

import functools
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy import special

from evomind.core.arrays import Floats
from evomind.lab import statistics
from evomind.lab.kind import Measure
from evomind.lab.studies.ablation import AblationStep
from evomind.lab.studies.regression import INTERACTION, Band, Shape, Surface
from evomind.lab.studies.space import Choices, SearchSpace, Setting, Value
from evomind.lab.studies.trials import Trial

Evidence = Literal["trials", "path", "unsolved"]

_CURVE_POINTS = 41
_LOG_RATIO = 3  # values that span more than this factor are modeled by their logarithms
_MOST_LINES = 4


@dataclass(frozen=True)
class Effect:
    """What one parameter does to the first objective."""

    detectable: bool  #: whether it passed a test against noise; if not, it may still exist
    p_value: float = math.nan  #: after Holm's correction; NaN if nothing could be tested
    #: What showed it: the trials' values, a step of the path, or the share of unsolved runs.
    evidence: tuple[Evidence, ...] = ()
    #: How far it moves the objective, over its range or else in its step; NaN if that is not known.
    size: float = math.nan
    direction: str = ""  #: which way, as in `better at 30` or `worse above 0.25`


class Curve(NamedTuple):
    """The first objective along one parameter."""

    values: Sequence[Value]
    band: Band


class Interaction(NamedTuple):
    """The parameter that matters most, and the next one."""

    along: str
    by: str
    #: The response at some values of `by`, if their slopes differ by more than noise.
    curves: Mapping[Value, Curve]
    p_value: float

    @property
    def detectable(self) -> bool:
        """Whether what one does depends on the other."""
        return self.p_value < statistics.ALPHA


class _Sample:
    """A number for each of some trials, which is modeled without its unit."""

    def __init__(
        self, space: SearchSpace, trials: Sequence[Trial], values: Floats, sds: Floats, *, log: bool
    ) -> None:
        self.points, self.values = [trial.params for trial in trials], values
        self.space = {name: space[name] for name in space if len(self.tried(name)) > 1}
        self._sign = float(np.sign(values[0])) if log else 0
        if log:
            values, sds = np.log(abs(values)) * self._sign, sds / abs(values)
        self._origin = float(values.min()) if len(values) else 0
        self._unit = float(np.max([*(values - self._origin), *sds, 0])) or 1
        self._scaled = (values - self._origin) / self._unit
        self._runs = np.array([trial.runs for trial in trials])
        freedom = self._runs - 1
        self._noise = freedom @ (sds / self._unit) ** 2 / max(freedom.sum(), 1) / self._runs
        self.surface, self._shaped = self.fit(), dict[str, Surface]()

    def tried(self, name: str) -> set[Value]:
        return {point[name] for point in self.points if name in point}

    def fit(
        self, pair: tuple[str, str] | None = None, shapes: Mapping[str, Shape] | None = None
    ) -> Surface | None:
        if not self.space:
            return None
        surface = Surface(self.space, self.points, self._scaled, self._noise, pair, shapes or {})
        return surface if surface.determined else None

    def p_value(self, name: str) -> float:
        """By the model or, with too few trials for one, among trials that differ in it alone."""
        if self.surface:
            return self.surface.p_value(name)
        groups, freedom = self.twins(name), int((self._runs - 1).sum())
        if not groups or not freedom:
            return math.nan
        if not self._noise.all():
            return float(not any(np.ptp(self.values[group]) for group in groups))
        count, squares = sum(len(group) - 1 for group in groups), 0.0
        for group in groups:
            values, weights = self._scaled[group], 1 / self._noise[group]
            squares += float(weights @ (values - np.average(values, weights=weights)) ** 2)
        return float(special.fdtrc(count, freedom, squares / count))

    def twins(self, name: str) -> list[list[int]]:
        """The groups of trials that differ in this parameter alone."""
        groups = defaultdict(list)
        for place, point in enumerate(self.points):
            if name in point:
                groups[tuple(point.get(key) for key in self.space if key != name)].append(place)
        return [group for group in groups.values() if len(group) > 1]

    def shaped(self, name: str) -> Surface | None:
        """The model in which this parameter has the shape that the trials support best."""
        if self.surface is None or isinstance(self.space[name], Choices):
            return self.surface
        if name not in self._shaped:
            fits = (self.fit(shapes={name: shape}) for shape in self.surface.shapes(name))
            best = min(filter(None, fits), key=lambda fit: fit.penalized_deviance, default=None)
            self._shaped[name] = best or self.surface
        return self._shaped[name]

    def levels(self, name: str) -> list[Value]:
        dimension = self.space[name]
        order = dimension.values.index if isinstance(dimension, Choices) else float
        return sorted(self.tried(name), key=order)

    def curve(self, surface: Surface, name: str, held: Setting) -> Curve:
        values, dimension = self.levels(name), self.space[name]
        if not isinstance(dimension, Choices):
            spaced = np.geomspace if dimension.log else np.linspace
            values = spaced(float(values[0]), float(values[-1]), _CURVE_POINTS).tolist()
        band = surface.band([{**held, name: value} for value in values])
        ends = (self._origin + self._unit * end for end in band)
        sign = self._sign
        return Curve(values, Band(*(sign * np.exp(sign * end) if sign else end for end in ends)))

    def describe(self, name: str, sign: int, worse: str) -> tuple[float, str]:
        """How far the parameter moves the number, and where `sign` times it is really higher."""
        if (surface := self.shaped(name)) is None:
            group = max(self.twins(name), key=lambda group: np.ptp(self.values[group]))
            worst = group[int(np.argmax(sign * self.values[group]))]
            return float(np.ptp(self.values[group])), f"{worse} at {self.points[worst][name]}"
        values, (mean, low, high) = self.curve(surface, name, {})
        best, size = int(np.argmin(sign * mean)), float(np.ptp(mean))
        above = np.flatnonzero(low > high[best] if sign > 0 else high < low[best])
        places = above.tolist() or [int(np.argmax(sign * mean))]
        if isinstance(self.space[name], Choices):
            return size, f"{worse} with {', '.join(str(values[place]) for place in places)}"
        lower, higher = [p for p in places if p < best], [p for p in places if p > best]
        sides = {"below": lower[-1:], "above": higher[:1]} if len(above) else {"toward": places}
        tidy = self.space[name].tidy
        words = [f"{side} {tidy(values[place])}" for side in sides for place in sides[side]]
        return size, f"{worse} {' and '.join(words)}"


class Analysis:
    """The effects, responses and interaction that some trials and a path show."""

    def __init__(
        self,
        space: SearchSpace,
        measure: Measure,
        trials: Sequence[Trial],
        path: Sequence[AblationStep] = (),
    ) -> None:
        self._space, self._sign = space, -1 if measure.maximize else 1
        self._steps = {key: step for step in path if len(step.changes) == 1 for key in step.changes}
        self._first = trials[0].params if trials else {}
        played = [trial for trial in trials if trial.refusal is None]
        # An expected cost allows for the failed runs. Any other mean leaves them out.
        fewest = min((trial.unsolved_share for trial in played), default=0)
        fair = [trial for trial in played if measure.effort or trial.unsolved_share == fewest]
        fair = [trial for trial in fair if math.isfinite(trial.values[0])]
        means = np.array([trial.values[0] for trial in fair])
        log = len(set(np.sign(means))) == 1 and 0 < _LOG_RATIO * min(abs(means)) < max(abs(means))
        sds = np.nan_to_num([trial.sd for trial in fair])
        self._means = _Sample(space, fair, means, sds, log=log)
        self._samples: dict[Evidence, _Sample] = {"trials": self._means}
        shares = np.array([trial.unsolved_share for trial in played])
        if len(set(shares)) > 1:
            share = float(np.average(shares, weights=[trial.runs for trial in played]))
            sds = np.full(len(shares), math.sqrt(share * (1 - share)))
            self._samples["unsolved"] = _Sample(space, played, shares, sds, log=False)

    @functools.cached_property
    def effects(self) -> dict[str, Effect]:
        """The effect of each parameter of the space."""
        tests: dict[tuple[str, Evidence], float] = {
            (name, evidence): sample.p_value(name)
            for evidence, sample in self._samples.items()
            for name in sample.space
        }
        tests |= {(name, "path"): step.p_value for name, step in self._steps.items()}
        corrected = dict(zip(tests, statistics.holm(list(tests.values())), strict=True))
        effects = {}
        for name in self._space:
            own = {by: p for (key, by), p in corrected.items() if key == name and not math.isnan(p)}
            real = [by for by, p in own.items() if p < statistics.ALPHA]
            if {"trials", "path"} <= set(real) and self._disagree(name):
                real.remove("trials")  # a step is an experiment, and the regression only a model
            said = [self._describe(name, evidence) for evidence in real]
            size = max((size for size, _ in said if math.isfinite(size)), default=math.nan)
            direction = "; ".join(words for _, words in said)
            p_value = min(own.values(), default=math.nan)
            effects[name] = Effect(bool(real), p_value, tuple(real), size, direction)
        return effects

    def response(self, name: str) -> Curve | None:
        """The objective along a parameter, with the others at their average effect.

        There is none unless the trials show it to be more than noise.
        """
        if "trials" in self.effects[name].evidence and (surface := self._means.shaped(name)):
            return self._means.curve(surface, name, {})
        return None

    @functools.cached_property
    def interaction(self) -> Interaction | None:
        """That of the two parameters that matter most, if any is known to matter."""
        effects, means = self.effects, self._means
        names = sorted(
            means.space,
            key=lambda name: (-np.nan_to_num(effects[name].size), effects[name].p_value),
        )
        if len(names) < 2 or not effects[names[0]].detectable:
            return None
        along, by = names[:2]
        if (surface := means.fit((along, by))) is None:
            return None
        levels, p_value = means.levels(by), surface.p_value(INTERACTION)
        if not isinstance(self._space[by], Choices):
            levels = [levels[len(levels) // 10], levels[-1 - len(levels) // 10]]
        levels = levels[:_MOST_LINES] if p_value < statistics.ALPHA else []
        curves = {level: means.curve(surface, along, {by: level}) for level in levels}
        return Interaction(along, by, curves, p_value)

    def likely_gain(self, name: str, before: Value, after: Value) -> float:
        """How much the model improves when a parameter changes, detectably or not."""
        if self._means.surface is None or name not in self._means.space:
            return 0.0
        old, new = self._means.surface.band([{name: before}, {name: after}]).mean
        return round(self._sign * float(old - new), 9)

    def _disagree(self, name: str) -> bool:
        step = self._steps[name]
        gain = self.likely_gain(name, self._first.get(name, step.changes[name]), step.changes[name])
        return gain * step._deficits[step.decided_by_unsolved] > 0

    def _describe(self, name: str, evidence: Evidence) -> tuple[float, str]:
        if evidence == "trials":
            return self._means.describe(name, self._sign, "worse")
        if evidence == "unsolved":
            return math.nan, self._samples[evidence].describe(name, 1, "more unsolved")[1]
        step = self._steps[name]
        way = "worse" if step._deficits[step.decided_by_unsolved] > 0 else "better"
        size = math.nan if step.decided_by_unsolved else abs(step.difference)
        return size, f"{way} at {step.changes[name]} than at the start"
