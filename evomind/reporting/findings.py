"""What a comparison, a grid or a ranking found, in plain sentences."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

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
from evomind.lab.results.benchmark import Benchmark
from evomind.lab.results.tables import budget_notes, luck_notes
from evomind.lab.statistics import SOLVED, summarize
from evomind.lab.storage.series import Series

_MAX_ALIKE = 12  # sentences of one sort; the tables hold the rest
_LARGE = 1.5  # a ratio worth naming, and more than a machine's load explains in a timing


def findings_of(benchmark: Benchmark) -> list[str]:
    """The findings, those on the main measure first. They claim no more than the tests allow."""
    raw = benchmark.comparison.series
    done, planned = sum(one.runs for one in raw), benchmark.comparison.runs * len(raw)
    unfinished = [f"Unfinished: {done:,} of {planned:,} runs have been played so far."]
    unfinished *= not benchmark.finished
    if not (done and raw[0].measures):
        return unfinished
    series = [replace(one, label=text) for one, text in zip(raw, short_labels(raw), strict=True)]
    played, kind = [one for one in series if one.runs], series[0].declared
    if kind.has_merit:
        real, null = _tested(benchmark, series)
        found = [" ".join([*_leaders(played), *budget_notes(played)]), *_first_few(real), *null]
        found += [*_published(played), *_luck(played)]
    else:
        found = _first_few(
            _described(played[place]) for place in best_first(played, kind.measures[0])
        )
    return [*unfinished, *found, *filter(None, [kind.caveat])]


def ranking_findings(ranking: Ranking) -> Iterator[str]:
    """Who ranks best across the boards or problems, and whom that really beats."""
    (best, lowest), *others = ranking.mean_ranks.items()
    tied = [label for label, rank in others if math.isclose(rank, lowest)]
    leaders = f"{listed([best, *tied])} share" if tied else f"{best} has"
    yield f"Over {listed(ranking.ranks)}, {leaders} the best mean rank, {lowest:.2f}."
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
        surest = min(
            series, key=lambda one: (-statistics.success(one).rate, summarize(one, cost).mean)
        )
        cheapest, most = series[best_first(series, cost)[0]], "the most, " * (len(series) > 1)
        yield f"{surest.label} solved {most}{_success_and_cost(surest, cost)}."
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
    mean = with_interval(summary.mean, summary.ci95, f" {measure.words}" * measure.effort, spec)
    figure = f"needed {mean}" if measure.effort else f"reached a {measure.words} of {mean}"
    sentence = f"{best.label} {figure} on average over {counted(best.runs, best.declared.run)}"
    if measure.name == main.adjusted and not best.exact:
        sentence += f" with luck removed ({number(summarize(best, main).mean, spec)} plain)"
    if not others:
        return f"{sentence}."
    extreme = "fewest" if measure.effort else "highest" if measure.maximize else "lowest"
    sentence += f", the {extreme} of all."
    if badness(others[0], measure) == badness(best, measure):
        return f"{sentence} {others[0].label} did just as well."
    sure = is_ahead(best, others[0], measure, series)
    return sentence + f" Its lead over {others[0].label} may be chance." * (not sure)


def _tested(benchmark: Benchmark, series: Sequence[Series]) -> tuple[list[str], list[str]]:
    """The real differences and effects, the deciding ones first; and what was not detected."""
    raw, contrasts = benchmark.comparison.series, benchmark.contrasts
    effects = benchmark.factors if benchmark.is_grid else ()
    if effects:  # they already say how the first contender differs from the rest of its own grid
        own = next((grid.cells for grid in find_grids(raw) if raw[0] in grid.cells), ())
        contrasts = tuple(each for each in contrasts if raw[each.place] not in own)
    found: list[tuple[tuple[float, ...], str]] = []

    def note(
        text: str, measure: Measure, decides: bool, low: float, high: float, set_: bool
    ) -> None:
        is_cost = measure.effort or measure.is_timing
        # A solver that spends nothing is of another sort, and a budget read back is no finding.
        idle = (
            (is_cost and set_)
            or low == measure.limits[0] == 0
            or (measure.is_timing and high < _LARGE * low)
        )
        if decides or not idle:
            size = (high - low) / (abs(high) + abs(low)) if 0 < high - low < math.inf else 1
            # An interaction's extremes hold both factors' own effects, so it follows those.
            order = (
                not decides,
                measure.is_timing,
                not measure.effort,
                text.startswith("What"),
                -size,
            )
            found.append((order, text))

    for effect in (each for each in effects if each.significant):
        is_set = "budget" in effect.term
        note(_effect(effect), effect.form, effect.decides, effect.lowest, effect.highest, is_set)
    for each in (each for each in contrasts if each.difference.significant):
        pair = series[each.place], series[0]
        means = sorted(summarize(one, each.measure).mean for one in pair)
        is_set = bool(unequal_budgets(pair))
        note(_difference(each, *pair), each.measure, each.decides, *means, is_set)  # type: ignore[call-arg, arg-type]
    null = [*_null_effects(effects), *_null_differences(contrasts, series)]
    return [text for _, text in sorted(found, key=lambda pair: pair[0])], null


def _difference(contrast: Contrast, one: Series, first: Series) -> str:
    measure, gap, run = contrast.measure, contrast.difference, one.declared.run
    ours, theirs = (summarize(each, measure).mean for each in (one, first))
    more = "more" if gap.mean > 0 else "fewer"
    if measure.is_share:
        does = f"solves {more}" if measure == SOLVED else f"finds a feasible code in {more}"
        shares = f"{percent(ours)} against {percent(theirs)}"
        return f"{one.label} {does} {run}s than {first.label}: {shares}."
    claim = f"needs {more} {measure.words}"
    if not (measure.effort or measure.limits[0] == 0):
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


def _described(series: Series) -> str:
    """Every measure of a contender that is not ranked."""
    summaries = [(measure, summarize(series, measure)) for measure in series.measures]
    parts = (f"{m.words} {with_interval(own.mean, own.ci95)}" for m, own in summaries if own.count)
    return f"{series.label}: {'; '.join(parts)}."


def _published(series: Sequence[Series]) -> Iterator[str]:
    for one in series:
        measure, known = one.measures[0], one.declared.references(one.full_label)
        means, summary = known.get(measure.name, {}).get("published"), summarize(one, measure)
        if means and summary.count:
            yield (
                f"For {one.label} the published means are {', '.join(map(number, means))} "
                f"{measure.words}; this run measured {with_interval(summary.mean, summary.ci95)}."
            )


def _luck(series: Sequence[Series]) -> Iterator[str]:
    if adjusted := [one for one in series if statistics.without_luck(one.measures[0], one)]:
        yield (
            f"The luck of the feedback is removed (estimate {adjusted[0].adjustment}), which "
            "narrows the intervals and favors no solver. The tables give the plain means too."
        )
    yield from luck_notes(series)


def _first_few(sentences: Iterable[str]) -> list[str]:
    every = list(sentences)
    rest = len(every) - _MAX_ALIKE
    return every[:_MAX_ALIKE] + [f"The tables show {rest:,} more like these."] * (rest > 0)
