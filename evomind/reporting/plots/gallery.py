"""Which pictures each kind of kept run gets, and saving them."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from evomind.core.errors import InputError, quote
from evomind.core.parsing import parse_choice
from evomind.core.saving import save_file
from evomind.core.textfile import PathLike
from evomind.lab.analysis.measures import deciding_measures
from evomind.lab.kinds.baseball.kind import DEFAULT_SWEEP_NAME, variant_of
from evomind.lab.loading import KeptRun
from evomind.lab.results.benchmark import Benchmark
from evomind.lab.statistics import SOLVED, success
from evomind.lab.storage.series import Series
from evomind.lab.studies.results import Study
from evomind.reporting.output_folder import nothing_finished, open_run, output_folder
from evomind.reporting.plots import convergence, distributions, means, targets
from evomind.reporting.plots.canvas import parse_width
from evomind.reporting.plots.curves import CONVERGENCE, COVERAGE, DIVERSITY, Traces, recorded_among
from evomind.reporting.plots.factors import factor_pictures
from evomind.reporting.plots.inputs import MAX_SERIES, retest_series, title_of
from evomind.reporting.plots.pages import MAX_LINES, MAX_ROWS, paged
from evomind.reporting.plots.pareto import pareto_pictures
from evomind.reporting.plots.picture import Picture, on_figure
from evomind.reporting.plots.progress import progress_pictures
from evomind.reporting.plots.ranks import ranking_pictures
from evomind.reporting.plots.scaling import scaling_pictures
from evomind.reporting.plots.selection import has_takeover, plot_takeover
from evomind.reporting.plots.standing import share_pictures
from evomind.reporting.plots.study_pictures import study_pictures

FORMATS = ("png", "svg", "pdf")

_HELD = "A search that has ended keeps its last value."
#: The families of pictures that `plot` draws only on request.
_DETAILS = frozenset({
    "convergence-by-turn", "convergence-evaluations", "convergence-generations", "coverage",
    "diversity", "ecdf", "fixed-budget", "fixed-target", "interaction", "pressure-evaluations",
    "run-lengths", "slices",
})  # fmt: skip
#: Of these it draws the first, which shows the deciding measure and the strongest factors.
_GRIDS = ("heat-map", "factors")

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
    parts = parts_of(run := open_run(run))
    groups = {
        _prefix(number, part) if len(parts) > 1 else "": pictures_of(part)
        for number, part in enumerate(parts, 1)
    }
    groups[""] = [*groups.get("", ()), *overview_pictures(run)]
    offered = {prefix + each.name: each for prefix, group in groups.items() for each in group}
    if not offered:
        raise nothing_finished(run)
    if only is not None:
        chosen = _named(offered, only)
    else:
        chosen = [
            prefix + each.name
            for prefix, group in groups.items()
            for each in (group if all else _main(group))
        ]
    folder = output_folder(run, out, "plots")
    files = {folder / f"{name}.{format}": offered[name] for name in chosen}
    for file, picture in files.items():
        save_file(file, picture.render(format, inches))
    if only is None and (rest := {offered[name].family for name in offered.keys() - chosen}):
        logging.getLogger(__name__).info("More with --all or --only: %s", ", ".join(sorted(rest)))
    return list(files)


def _main(pictures: Sequence[Picture]) -> Sequence[Picture]:
    first = {each.family: each for each in reversed(pictures)}
    main = [
        each
        for each in pictures
        if each.family not in _DETAILS and (each.family not in _GRIDS or each is first[each.family])
    ]
    return main or pictures


def _named(offered: Mapping[str, Picture], only: str | Iterable[str]) -> list[str]:
    """The files that the names stand for: a file's own, a picture's in any part, or a family's."""
    typed = (
        ",".join(map(str, only))
        if isinstance(only, Iterable) and not isinstance(only, str)
        else str(only)
    )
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
    return [
        *scaling_pictures(run.comparisons),
        *ranking_pictures(run.rankings),
        *share_pictures(run.target_shares),
        *progress_pictures(run.studies),
    ]


def pictures_of(part: Part) -> list[Picture]:
    """The pictures that have something to show."""
    if isinstance(part, Study):
        return [*study_pictures(part), *_retest_curves(part)]
    series = [one for one in part.comparison.series if one.runs]
    groups = series[0].declared.pictures if series else ()
    pictures = [*factor_pictures(series)]
    pictures += [picture for group in groups for picture in _GROUPS[group](series)]
    if part.name in (title_of(series), DEFAULT_SWEEP_NAME):
        return pictures
    return [picture.headed(part.name) for picture in pictures]


def _means(series: Sequence[Series]) -> Iterator[Picture]:
    for measure in deciding_measures(series) if len(series) > 1 else ():
        x = "failures" if measure == SOLVED else measure.key.removeprefix("expected_")
        name = "failures" if measure == SOLVED else f"means-{x}"
        if x in (series[0].measures[0].name, series[0].measures[0].adjusted):
            name, x = "means", series[0].measures[0].name
        if _any_solved(series) or not (measure.effort or measure == SOLVED):
            caption = "The share of runs lost" if measure == SOLVED else means.mean_label(measure)
            yield from _mean_pictures(name, f"{caption}.", series, x=x)


def _cost(series: Sequence[Series]) -> Iterator[Picture]:
    if _any_solved(series) and len(series) > 1:
        caption = "Guesses against cost: lower left is better. A level line makes no evaluations."
        yield from paged("cost", caption, series, partial(on_figure, means.plot_cost))


def _guesses(series: Sequence[Series]) -> Iterator[Picture]:
    draw = partial(on_figure, distributions.plot_guesses)
    return paged("guesses", "How many guesses the games took.", series, draw)


def _ecdf(series: Sequence[Series]) -> Iterator[Picture]:
    if _any_solved(series):
        kind = series[0].declared
        caption = f"Run-length ECDF: the share of all {kind.run}s solved within a given effort."
        # Evaluations are the effort that compares across population sizes, if all spend some.
        x = "evaluations" if kind.measure("evaluations").solved_only else None
        draw = partial(on_figure, distributions.plot_ecdf, x=x)
        yield from paged("ecdf", caption, series, draw)


def _pressure(series: Sequence[Series]) -> Iterator[Picture]:
    if not _any_solved(series):
        return
    pressures = {one.settings["pressure"] for one in series}
    variants = {variant_of(one.label) for one in series}
    for name, column in (("pressure", "generations"), ("pressure-evaluations", "evaluations")):
        if len(variants) == 1 or (len(variants) <= MAX_LINES and len(pressures) > 2):
            draw = partial(on_figure, means.plot_pressure, y=column)
            caption = f"Mean {column} against selection pressure."
            yield from paged(name, caption, series, draw, MAX_SERIES)
        else:
            yield from _mean_pictures(name, f"Mean {column} of each GA.", series, x=column)


def _run_lengths(series: Sequence[Series]) -> Iterator[Picture]:
    if _any_solved(series):
        draw = partial(on_figure, distributions.plot_run_lengths)
        yield from paged("run-lengths", "The distribution of run lengths.", series, draw)


def _targets(series: Sequence[Series]) -> Iterator[Picture]:
    name = Traces.of(series[0]).fitness.name
    caption = f"Fixed budget: the mean of the best {name} after so many evaluations."
    yield from paged("fixed-budget", caption, series, partial(on_figure, targets.plot_fixed_budget))
    caption = f"Fixed target: the evaluations that it takes to reach each level of {name}."
    yield from paged("fixed-target", caption, series, partial(on_figure, targets.plot_fixed_target))


def _takeover(series: Sequence[Series]) -> Iterator[Picture]:
    caption = "Copies of the best under selection alone, in the traced runs that did not lose it."
    return paged("takeover", caption, series, partial(on_figure, plot_takeover), needs=has_takeover)


def _curves(series: Sequence[Series]) -> Iterator[Picture]:
    if (fitness := series[0].declared.fitness) is None:
        return
    columns = {id(one): Traces.of(one).columns() for one in series}
    recorded = recorded_among(name for names in columns.values() for name in names)
    progress = f"Best and mean {fitness.name}" if fitness.has_mean else f"The {fitness.name}"
    shown = CONVERGENCE if fitness.has_mean else CONVERGENCE[:1]
    found = "The share of all consistent codes found, and how often the secret is among them,"
    in_full = "convergence-by-turn" if fitness.by_turn else "convergence-evaluations"
    plans = [
        (in_full, progress, shown, "evaluations"),
        ("convergence-generations", progress, shown, "generations"),
        ("coverage", found, COVERAGE, "evaluations"),
        ("diversity", "Population diversity", DIVERSITY, "generations"),
        *(
            (
                "-".join(["curve", *_words(name)]),
                f"The recorded curve {name}",
                [name],
                "generations",
            )
            for name in recorded
        ),
    ]

    def holds(column: str, one: Series) -> bool:
        return column in columns[id(one)]

    caption = f"The best {fitness.name} so far against evaluations. {_HELD}"
    glance = convergence.draw_at_a_glance
    yield from paged("convergence", caption, series, glance, needs=partial(holds, "best"))
    for name, subject, measures, x in plans:
        caption = f"{subject} against {x}. {_HELD}"
        caption += " Turns that few games reach are left out." * fitness.by_turn
        draw = partial(convergence.draw_curves, measures=measures, x=x)
        yield from paged(name, caption, series, draw, needs=partial(holds, measures[-1]))


def _retest_curves(study: Study) -> Iterator[Picture]:
    for series in map(retest_series, study.retests):
        board = _words(title_of(series)) if len(study.retests) > 1 else []
        for picture in _curves(series):
            yield replace(picture, name="-".join([picture.name, *board]))


#: What the names in `Kind.pictures` stand for.
_GROUPS: Mapping[str, Callable[[Sequence[Series]], Iterator[Picture]]] = {
    "means": _means,
    "cost": _cost,
    "guesses": _guesses,
    "ecdf": _ecdf,
    "pressure": _pressure,
    "run-lengths": _run_lengths,
    "targets": _targets,
    "pareto": pareto_pictures,
    "takeover": _takeover,
    "curves": _curves,
}


def _any_solved(series: Sequence[Series]) -> bool:
    return any(success(one).solved for one in series)


def _mean_pictures(
    name: str, caption: str, series: Sequence[Series], **options: str
) -> Iterator[Picture]:
    return paged(name, caption, series, partial(on_figure, means.plot_means, **options), MAX_ROWS)


def _prefix(number: int, part: Part) -> str:
    return "-".join([str(number), *_words(part.name), ""])


def _words(name: str) -> list[str]:
    """The parts of a user's name that any file system takes."""
    return re.findall(r"[a-z0-9]+", name.lower()[:40])
