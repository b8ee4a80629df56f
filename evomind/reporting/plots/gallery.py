"""Which pictures each kind of kept run gets, and saving them."""

import logging
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from matplotlib.axes import Axes

from evomind.core.errors import InputError, quote
from evomind.core.parsing import parse_choice
from evomind.core.saving import save_file
from evomind.core.textfile import PathLike
from evomind.lab.analysis.measures import deciding_measures
from evomind.lab.kind import Measure
from evomind.lab.kinds.baseball.kind import DEFAULT_SWEEP_NAME
from evomind.lab.loading import KeptRun
from evomind.lab.results.benchmark import Benchmark
from evomind.lab.statistics import SOLVED, success, summarize
from evomind.lab.storage.series import Series
from evomind.lab.studies.results import Study, analysis_of
from evomind.reporting.findings import ranked_parts
from evomind.reporting.output_folder import nothing_finished, open_run, output_folder
from evomind.reporting.plots import convergence, distributions, effects, means, targets, tuning
from evomind.reporting.plots.canvas import parse_width
from evomind.reporting.plots.curves import CONVERGENCE, COVERAGE, DIVERSITY, Traces
from evomind.reporting.plots.factors import factor_pictures
from evomind.reporting.plots.inputs import retest_series, title_of
from evomind.reporting.plots.overview import pictures_across
from evomind.reporting.plots.pareto import pareto_pictures
from evomind.reporting.plots.picture import Picture, on_figure, paged
from evomind.reporting.plots.selection import pressure_pictures, takeover_pictures

FORMATS = ("png", "svg", "pdf")

_HELD = "A search that has ended keeps its last value."

Part = Benchmark | Study


def plot(
    run: KeptRun | PathLike,
    *,
    format: str = "png",
    width: str | float = "page",
    out: PathLike | None = None,
    only: str | Iterable[str] | None = None,
    all: bool = False,
) -> list[Path]:
    """Draw the main pictures of a kept run, without playing anything again.

    Args:
        run: A kept run, or its folder.
        format: `png`, `svg` or `pdf`.
        width: `column` (3.3 inches), `page` (7 inches), or a number of inches. The text has the
            same size at every width, so a figure goes into a paper without being scaled.
        out: The folder to write into. By default it is `plots` inside the run's own.
        only: The pictures to draw, such as `convergence-by-turn`: a list, or names with commas.
        all: Whether to draw every picture.

    Returns:
        The files that were written.

    Example:
        >>> import evomind
        >>> _ = evomind.benchmark("3x3", "swaszek", runs=5, out="drawn")
        >>> [file.name for file in evomind.plot("drawn", format="svg", width="column")]
        ['guesses.svg']
        >>> [file.name for file in evomind.plot("drawn", only="ecdf")]
        ['ecdf.png']
    """
    format, inches = parse_choice("format", str(format).strip(" ."), FORMATS), parse_width(width)
    if all and only is not None:
        raise InputError("ask for all pictures or for only some, not both")
    parts, offered = parts_of(run := open_run(run)), dict[str, Picture]()
    summed_up = ranked_parts(run)
    for number, part in enumerate(parts, 1):
        prefix = "-".join([str(number), *_words(part.name), ""]) if len(parts) > 1 else ""
        for each in pictures_of(part):
            is_main = each.is_main and part.name not in summed_up
            offered[prefix + each.name] = replace(each, is_main=is_main)
    offered |= {each.name: each for each in overview_pictures(run)}
    if not offered:
        raise nothing_finished(run)
    chosen = [name for name in offered if all or offered[name].is_main] or list(offered)
    chosen = chosen if only is None else _named(offered, only)
    folder = output_folder(run, out, "plots")
    files = {folder / f"{name}.{format}": offered[name] for name in chosen}
    for file, picture in files.items():
        save_file(file, picture.render(format, inches))
    if only is None and (rest := {offered[name].family for name in offered.keys() - chosen}):
        logging.getLogger(__name__).info("More with --all or --only: %s", ", ".join(sorted(rest)))
    return list(files)


def _named(offered: Mapping[str, Picture], only: str | Iterable[str]) -> list[str]:
    """The files that the names stand for: a file's own, a picture's in any part, or a family's."""
    is_list = isinstance(only, Iterable) and not isinstance(only, str)
    typed = ",".join(map(str, only)) if is_list else str(only)
    names = [name.replace("_", "-") for name in typed.replace(",", " ").split()]
    known = {file: (each.family, each.name, file) for file, each in offered.items()}
    families = sorted({each.family for each in offered.values()})
    for name in names or [""]:
        if not any(name.lower() in own for own in known.values()):
            raise InputError(
                f"this run has no picture {quote(name)}; choose from {', '.join(families)}"
            )
    return [file for file, own in known.items() if any(name.lower() in own for name in names)]


def parts_of(run: KeptRun) -> list[Part]:
    """A run's comparisons, then its studies."""
    return [*run.records, *run.studies]


def overview_pictures(run: KeptRun) -> list[Picture]:
    """The pictures that span several parts of a run."""
    return [*pictures_across(run), *tuning.progress_pictures(run.studies)]


def pictures_of(part: Part, *, headed: bool = True) -> list[Picture]:
    """The pictures that have something to show, `headed` by any name that the user gave."""
    if isinstance(part, Study):
        return [*_trials(part), *_retest_curves(part)]
    series = [one for one in part.comparison.series if one.runs]
    groups = series[0].declared.pictures if series else ()
    if not any(success(one).solved for one in series):
        groups = tuple(each for each in groups if each not in _OF_SOLVED_RUNS)
    pictures = [*factor_pictures(series)]
    pictures += [picture for group in groups for picture in _GROUPS[group](series)]
    if not (headed and series) or part.name in (title_of(series), DEFAULT_SWEEP_NAME):
        return pictures
    return [picture.headed(part.name) for picture in pictures]


def _plots(
    name: str, caption: str, plot: Callable[..., Axes], *, is_main: bool = False
) -> Callable[[Sequence[Series]], Iterator[Picture]]:
    """The pictures of a plot that needs only the series."""
    return partial(paged, name, caption, draw=partial(on_figure, plot), is_main=is_main)


def _means(series: Sequence[Series]) -> Iterator[Picture]:
    main, any_solved = series[0].measures[0], any(success(one).solved for one in series)
    for measure in deciding_measures(series) if len(series) > 1 else ():
        x, caption = measure.key.removeprefix("expected_"), f"{means.mean_label(measure)}."
        if measure == SOLVED:
            name, x, caption = "failures", "failures", "The share of runs lost."
        else:
            name, x = ("means", main.name) if x in (main.name, main.adjusted) else (f"means-{x}", x)
        if measure.is_quality and _none_feasible(series, measure):
            continue
        if any_solved or not (measure.effort or measure == SOLVED):
            yield from means.mean_pictures(name, caption, series, x)


def _none_feasible(series: Sequence[Series], measure: Measure) -> bool:
    """Whether each has a run without a feasible code, and so no mean to draw."""
    return all(math.isinf(summarize(one, measure).mean) for one in series)


def _cost(series: Sequence[Series]) -> Iterator[Picture]:
    if len(series) > 1:
        caption = "Guesses against cost: lower left is better. A level line makes no evaluations."
        yield from _plots("cost", caption, means.plot_cost, is_main=True)(series)


def _ecdf(series: Sequence[Series]) -> Iterator[Picture]:
    kind = series[0].declared
    caption = f"Run-length ECDF: the share of all {kind.run}s solved within a given effort."
    # Evaluations are the effort that compares across population sizes, if all spend some.
    x = "evaluations" if kind.measure("evaluations").solved_only else None
    return _plots("ecdf", caption, partial(distributions.plot_ecdf, x=x))(series)


def _targets(series: Sequence[Series]) -> Iterator[Picture]:
    name = Traces.of(series[0]).fitness.name
    caption = f"Fixed budget: the mean of the best {name} after so many evaluations."
    yield from _plots("fixed-budget", caption, targets.plot_fixed_budget)(series)
    caption = f"Fixed target: the evaluations that it takes to reach each level of {name}."
    yield from _plots("fixed-target", caption, targets.plot_fixed_target)(series)


def _curves(series: Sequence[Series]) -> Iterator[Picture]:
    if (fitness := series[0].declared.fitness) is None:
        return
    columns = {id(one): Traces.of(one).columns() for one in series}
    recorded = dict.fromkeys(name for one in series for name in Traces.of(one).recorded())
    best = f"The best {fitness.name} so far"
    both = f"Best and mean {fitness.name}" if fitness.has_mean else best
    shown = CONVERGENCE if fitness.has_mean else CONVERGENCE[:1]
    found = "The share of all consistent codes found, and how often the secret is among them,"
    plans: list[tuple[str, str, Sequence[str], str]] = [
        *[("convergence-by-turn", best, CONVERGENCE[:1], "evaluations")] * fitness.by_turn,
        ("convergence-evaluations", both, shown, "evaluations"),
        ("convergence-generations", both, shown, "generations"),
        ("coverage", found, COVERAGE, "evaluations"),
        ("diversity", "Population diversity", DIVERSITY, "generations"),
    ]
    for name in recorded:
        file = "-".join(["curve", *_words(name)])
        plans.append((file, f"The recorded curve {name}", (name,), "generations"))

    def holds(column: str, one: Series) -> bool:
        return column in columns[id(one)]

    caption, glance = f"{best} against evaluations. {_HELD}", convergence.draw_at_a_glance
    if not any(each.is_quality and _none_feasible(series, each) for each in series[0].measures):
        yield from paged("convergence", caption, series, glance, needs=partial(holds, "best"))
    for name, subject, measures, x in plans:
        caption = f"{subject} against {x}. {_HELD}"
        caption += " Turns that few games reach are left out." * fitness.by_turn
        draw = partial(convergence.draw_curves, measures=measures, x=x)
        needs, is_main = partial(holds, measures[-1]), measures[0] in recorded
        yield from paged(name, caption, series, draw, needs=needs, is_main=is_main)


#: What the names in `Kind.pictures` stand for.
_GROUPS: Mapping[str, Callable[[Sequence[Series]], Iterator[Picture]]] = {
    "means": _means,
    "cost": _cost,
    "guesses": _plots(
        "guesses", "How many guesses the games took.", distributions.plot_guesses, is_main=True
    ),
    "ecdf": _ecdf,
    "pressure": pressure_pictures,
    "run-lengths": _plots(
        "run-lengths", "The distribution of run lengths.", distributions.plot_run_lengths
    ),
    "targets": _targets,
    "pareto": pareto_pictures,
    "takeover": takeover_pictures,
    "curves": _curves,
}
_OF_SOLVED_RUNS = ("cost", "ecdf", "pressure", "run-lengths")


def _trials(study: Study) -> Iterator[Picture]:
    def picture(name: str, caption: str, plot: Callable[..., Axes], is_main: bool) -> Picture:
        return Picture(name, caption, partial(on_figure, plot, study), is_main=is_main)

    if not tuning.measured_trials(study):
        return
    any_effect = any(effect.detectable for effect in study.effects.values())
    caption = "Tuning history, with 95% intervals. Trust the retest over the best trial."
    yield picture("tuning-history", caption, tuning.plot_tuning_history, True)
    if len(study.objectives) > 1:
        caption = "The front: trials that no other beats in both objectives."
        yield picture("front", caption, tuning.plot_front, True)
    if study.path:
        caption = "From the start to the winner, one parameter at a time, with 95% intervals."
        yield picture("path", caption, effects.plot_path, True)
    if not all(math.isnan(effect.p_value) for effect in study.effects.values()):
        caption = "The size of each parameter's effect, where it passes a test against noise."
        yield picture("importances", caption, effects.plot_importances, False)
    if effects.varied_parameters(study):
        caption = (
            "Every trial against each parameter. Where the trials show a response, it is drawn "
            "with its 95% band, and with the other parameters at their average effect."
        )
        yield Picture("slices", caption, partial(effects.draw_slices, study), is_main=any_effect)
    if (pair := analysis_of(study).interaction) and pair.detectable:
        caption = "The two parameters that matter most, together, with 95% bands."
        yield picture("interaction", caption, effects.plot_interaction, False)


def _retest_curves(study: Study) -> Iterator[Picture]:
    for series in map(retest_series, study.retests):
        board = _words(title_of(series)) if len(study.retests) > 1 else []
        for picture in _curves(series):
            yield replace(picture, name="-".join([picture.name, *board]))


def _words(name: str) -> list[str]:
    """The parts of a user's name that any file system takes."""
    return re.findall(r"[a-z0-9]+", name.lower()[:40])
