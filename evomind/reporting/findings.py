"""What a comparison, a grid or a ranking found, in plain sentences."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from evomind.core.formatting import number, p_value, percent, precision, with_interval
from evomind.core.wording import counted, listed
from evomind.lab import statistics
from evomind.lab.analysis.factors import FactorEffect
from evomind.lab.analysis.labels import setting_text, short_labels
from evomind.lab.analysis.measures import (
    Contrast,
    any_failed,
    badness,
    best_first,
    deciding_measures,
    is_ahead,
    unequal_budgets,
)
from evomind.lab.analysis.ranks import Ranking
from evomind.lab.analysis.settings import find_grids
from evomind.lab.kind import Measure
from evomind.lab.loading import KeptRun
from evomind.lab.results.benchmark import Benchmark
from evomind.lab.results.notes import budget_notes, luck_notes
from evomind.lab.statistics import SOLVED, summarize
from evomind.lab.storage.series import Series

#: More parts than this are summed up or folded.
MAX_OPEN_PARTS = 8

_MAX_ALIKE = 12  # sentences of one sort; the tables hold the rest
_LONGEST_LIST = 80  # letters
_LARGE = 1.5  # a ratio worth naming, and more than a machine's load explains in a timing


class _Claim(NamedTuple):
    """A real difference in one measure, between the means `low` and `high`."""

    text: str
    measure: Measure
    decides: bool
    low: float
    high: float
    is_budget: bool  #: whether the sides were given different budgets

    @property
    def is_idle(self) -> bool:
        """A budget read back is no finding, and a solver that spends nothing is of another sort."""
        measure = self.measure
        return (
            (self.is_budget and (measure.effort or measure.is_timing))
            or self.low == measure.limits[0] == 0
            or (measure.is_timing and self.high < _LARGE * self.low)
        )

    def order(self) -> tuple[float, ...]:
        """An interaction's extremes hold both factors' own effects, so it follows those."""
        gap, measure = self.high - self.low, self.measure
        size = gap / (abs(self.high) + abs(self.low)) if 0 < gap < math.inf else 1
        is_joint = self.text.startswith("What")
        return not self.decides, measure.is_timing, not measure.effort, is_joint, -size


def findings_of(benchmark: Benchmark, *, brief: bool = False) -> list[str]:
    """The findings, those on the main measure first. They claim no more than the tests allow.

    The `brief` ones are the answer alone: who leads, and what a pair or a grid shows in the
    measures that decide.
    """
    raw = benchmark.comparison.series
    done, planned = sum(one.runs for one in raw), benchmark.comparison.runs * len(raw)
    found = [f"Unfinished: {done:,} of {planned:,} runs have been played so far."]
    found *= not benchmark.finished
    if not (done and raw[0].measures):
        return found
    series = [replace(one, label=text) for one, text in zip(raw, short_labels(raw), strict=True)]
    played, kind = [one for one in series if one.runs], series[0].declared
    if kind.has_merit:
        found.append(" ".join([*_leaders(played), *budget_notes(played)]))
        found += _tested(benchmark, series, brief=brief)
    else:
        found += _extremes(played)
    found += _published(played)
    return found if brief else [*found, *luck_notes(played), *filter(None, [kind.caveat])]


def contrasts_beyond_grid(benchmark: Benchmark) -> list[Contrast]:
    """A grid's effects already say how the first contender differs from its other cells."""
    raw = benchmark.comparison.series
    grids = find_grids(raw) if benchmark.is_grid else ()
    own = next((grid.cells for grid in grids if raw[0] in grid.cells), ())
    return [each for each in benchmark.contrasts if raw[each.place] not in own]


def overview_findings(run: KeptRun) -> list[str]:
    """What spans several parts of a run."""
    found = [sentence for ranking in run.rankings for sentence in _ranking_findings(ranking)]
    for each in run.target_shares:
        best = max(each.shares, key=lambda label: each.shares[label][-1])
        found.append(
            f"On {each.title}, {best} reached {each.shares[best][-1]:.1%} of the targets"
            f"{', and none reached more' * (len(each.shares) > 1)}."
        )
    return found


def ranked_parts(run: KeptRun) -> set[str]:
    """The names of parts that are too many to show one by one, and that a ranking sums up."""
    many = (each.ranks for each in run.rankings if len(each.ranks) > MAX_OPEN_PARTS)
    return {subject for subjects in many for subject in subjects}


def _ranking_findings(ranking: Ranking) -> Iterator[str]:
    """Who ranks best across the boards or problems, and whom that really beats."""
    (best, lowest), *others = ranking.mean_ranks.items()
    tied = [label for label, rank in others if math.isclose(rank, lowest)]
    leaders = f"{listed([best, *tied])} share" if tied else f"{best} has"
    subjects = listed(ranking.ranks)
    if len(subjects) > _LONGEST_LIST:
        subjects = f"{len(ranking.ranks):,} boards or problems"
    yield f"Over {subjects}, {leaders} the best mean rank, {lowest:.2f}."
    test = f"p {'= ' * (ranking.p_value >= 0.001)}{p_value(ranking.p_value)}"
    beaten = [label for label, rank in others if rank - lowest > ranking.critical_difference]
    if not ranking.significant:
        yield (
            f"On so few boards or problems that order may be chance ({test}). The paired "
            "differences on each of them say more."
        )
    else:
        yield (
            f"The contenders really differ ({test}). Mean ranks more than "
            f"{ranking.critical_difference:.2f} apart are a real difference, which "
            + (f"puts {best} ahead of {listed(beaten)}." if beaten else "does not single it out.")
        )


def _leaders(series: Sequence[Series]) -> Iterator[str]:
    """Who did best. Where runs fail, that takes the success and the expected cost."""
    kind, deciding = series[0].declared, deciding_measures(series)
    if not any_failed(series):
        yield from (_leader(series, measure) for measure in deciding)
    elif not any(statistics.success(one).solved for one in series):
        yield f"No {kind.run} was solved."
        yield from (_leader(series, measure) for measure in deciding[2:])
    else:
        cost = deciding[1]
        surest, *others = sorted(
            series, key=lambda one: (-statistics.success(one).rate, summarize(one, cost).mean)
        )
        cheapest, rate = series[best_first(series, cost)[0]], statistics.success(surest).rate
        is_tied = any(statistics.success(one).rate == rate for one in others)
        most = "the most, " * bool(others and not is_tied)
        tie = ", the cheapest of those that solved as many" * is_tied
        yield f"{surest.label} solved {most}{_success_and_cost(surest, cost)}{tie}."
        if others and not any(is_ahead(surest, others[0], each, series) for each in deciding):
            yield f"Its lead over {others[0].label} may be chance."
        if summarize(cheapest, cost).mean < summarize(surest, cost).mean:
            sure = is_ahead(cheapest, surest, cost, series)
            yield (
                f"{cheapest.label} has the lowest expected cost{', perhaps by chance' * (not sure)}"
                f", but solved only {_success_and_cost(cheapest, cost)}."
            )


def _success_and_cost(series: Series, cost: Measure) -> str:
    won, spent, run = statistics.success(series), summarize(series, cost), series.declared.run
    price = with_interval(spent.mean, spent.ci95, f" {cost.name} per solved {run}")
    return f"{won.solved:,} of {counted(won.runs, run)}, at an expected {price}"


def _leader(series: Sequence[Series], measure: Measure) -> str:
    best, *others = (series[place] for place in best_first(series, measure))
    summary, main = summarize(best, measure), best.measures[0]
    if measure.is_share:
        return f"{best.label} found a feasible code in {percent(summary.mean)} of its runs."
    if math.isinf(summary.mean):
        return f"The mean {measure.words} is infinite, since some runs found nothing feasible."
    spec = precision([summarize(one, measure).mean for one in (best, *others[:1])], summary.ci95)
    average = f" on average over {counted(best.runs, best.declared.run)}" * (best.runs > 1)
    if measure.effort:
        unit, claim = f" {measure.words}{average}", "needed"
    else:
        unit, claim = average, f"reached a {measure.words} of"
    figure = f"{claim} {with_interval(summary.mean, summary.ci95, unit, spec)}"
    extreme = "fewest" if measure.effort else "highest" if measure.maximize else "lowest"
    text = f"{best.label} {figure}{f', the {extreme} of all' * bool(others)}."
    if measure.name == main.adjusted and not best.exact:
        plain = number(summarize(best, main).mean, spec)
        text += f" That is with luck removed; the plain mean is {plain}."
    if not others:
        return text
    if badness(others[0], measure) == badness(best, measure):
        return f"{text} {others[0].label} did just as well."
    sure = is_ahead(best, others[0], measure, series)
    return text + f" Its lead over {others[0].label} may be chance." * (not sure)


def _tested(benchmark: Benchmark, series: Sequence[Series], *, brief: bool) -> list[str]:
    """The real differences and effects, the deciding ones first; and what was not detected."""
    effects = benchmark.factors if benchmark.is_grid else ()
    if brief:  # in the weightiest measure that any factor changes
        effects = tuple(each for each in effects if each.decides)
        changed = next((each.form for each in effects if each.significant), None)
        effects = tuple(each for each in effects if changed in (None, each.form))
    contrasts = [] if brief and len(series) > 2 else contrasts_beyond_grid(benchmark)
    claims = [
        _Claim(_effect(e), e.form, e.decides, e.lowest, e.highest, "budget" in e.term)
        for e in effects
        if e.significant
    ]
    for each in (each for each in contrasts if each.difference.significant):
        pair = series[each.place], series[0]
        low, high = sorted(summarize(one, each.measure).mean for one in pair)
        text, is_set = _difference(each, *pair), bool(unequal_budgets(pair))
        claims.append(_Claim(text, each.measure, each.decides, low, high, is_set))
    told = [each for each in claims if each.decides or not (brief or each.is_idle)]
    real = _first_few(each.text for each in sorted(told, key=_Claim.order))
    return [*real, *_null_effects(effects), *_null_differences(contrasts, series)]


def _difference(contrast: Contrast, one: Series, first: Series) -> str:
    measure, gap, run = contrast.measure, contrast.difference, one.declared.run
    ours, theirs = (summarize(each, measure).mean for each in (one, first))
    more = "more" if gap.mean > 0 else "fewer"
    if measure.is_share:
        does = f"solves {more}" if measure == SOLVED else f"finds a feasible code in {more}"
        shares = f"{percent(ours)} against {percent(theirs)}"
        return f"{one.label} {does} {run}s than {first.label}: {shares}."
    claim = f"needs {more} {measure.words}"
    if measure.maximize or not (measure.effort or measure.limits[0] == 0):
        claim = f"reaches a {'higher' if gap.mean > 0 else 'lower'} {measure.words}"
    if math.isinf(gap.mean):
        return f"{one.label} {claim} than {first.label}: {number(ours)} against {number(theirs)}."
    low, high = sorted(math.copysign(1, gap.mean) * end for end in gap.ci95)
    return (
        f"{one.label} {claim} than {first.label}, by "
        f"{with_interval(abs(gap.mean), (low, high))}{_fold(measure, *sorted((ours, theirs)))}."
    )


def _fold(measure: Measure, low: float, high: float) -> str:
    """Only a cost has a natural zero, and so a ratio."""
    is_large = measure.limits[0] >= 0 and 0 < _LARGE * low <= high < math.inf
    return f", a {high / low:,.1f}-fold difference" if is_large else ""


def _null_differences(contrasts: Iterable[Contrast], series: Sequence[Series]) -> Iterator[str]:
    """A sentence for each deciding measure, on those that it does not tell from the first."""
    by_words = defaultdict[str, list[Contrast]](list)
    for each in contrasts:
        if each.decides and not each.difference.significant and each.difference.pairs > 1:
            by_words[each.measure.words].append(each)
    for words, null in by_words.items():
        who, first = listed([series[each.place].label for each in null], "or"), series[0].label
        if all(each.verdict == "equal" for each in null):
            yield f"{first} has the same mean {words} as {who}."
            continue
        hidden = max(abs(end) for each in null for end in each.difference.ci95)
        size = percent(hidden) if null[0].measure.is_share else number(hidden)
        limit = f"; a difference of up to {size} could hide in the noise" * (hidden > 0)
        yield f"There is no detectable difference in {words} between {who} and {first}{limit}."


def _effect(effect: FactorEffect) -> str:
    factors, measure = effect.term.split(":"), effect.form
    spec = ".1%" if measure.is_share else precision([effect.lowest, effect.highest])
    low, high = (
        f"{number(mean, spec)} at "
        + ", ".join(
            f"{k}={setting_text(v)}".removeprefix("solver=")
            for k, v in zip(factors, at, strict=True)
        )
        for mean, at in ((effect.lowest, effect.lowest_at), (effect.highest, effect.highest_at))
    )
    share = f"{effect.share:.0%}" if effect.share >= 0.01 else "under 1%"
    share = f"({share} of the variation among the cells)"
    if len(factors) > 1:
        return (
            f"What {factors[0]} does to the {measure.words} depends on {factors[1]} {share}: the "
            f"mean runs from {low} to {high}."
        )
    fold = _fold(measure, effect.lowest, effect.highest)
    return f"{effect.term} changes the {measure.words} from {low} to {high}{fold} {share}."


def _null_effects(effects: Iterable[FactorEffect]) -> Iterator[str]:
    by_words = defaultdict[str, list[str]](list)
    for effect in (each for each in effects if each.decides and not each.significant):
        by_words[effect.form.words].append(effect.term)
    for words, terms in by_words.items():
        yield f"There is no detectable effect of {listed(terms, 'or')} on the {words}."


def _extremes(series: Sequence[Series]) -> Iterator[str]:
    """The range of a main measure that only describes."""
    measure = series[0].measures[0]
    ranked = sorted(series, key=lambda one: -summarize(one, measure).mean)
    first, last = (
        f"{with_interval(summary.mean, summary.ci95)} for {one.label}"
        for one in (ranked[0], ranked[-1])
        for summary in [summarize(one, measure)]
    )
    span = f"runs from {last} to {first}" if len(series) > 1 else f"is {first}"
    yield f"The {measure.words} {span}."


def _published(series: Sequence[Series]) -> Iterator[str]:
    for one in series:
        known = one.declared.references(one.full_label)
        for measure in one.measures:
            means, summary = known.get(measure.name, {}).get("published"), summarize(one, measure)
            if means and summary.count:
                ours = number(summary.mean, spec := precision([summary.mean, *means]))
                theirs = listed(number(mean, spec) for mean in means)
                yield f"{one.label} took {ours} {measure.words}; the published means are {theirs}."


def _first_few(sentences: Iterable[str]) -> list[str]:
    every = list(sentences)
    rest = len(every) - _MAX_ALIKE
    return every[:_MAX_ALIKE] + [f"The tables show {rest:,} more like these."] * (rest > 0)
