"""Which pictures a study gets."""

import math
from collections.abc import Iterator
from functools import partial

from evomind.lab.studies.results import Study, analysis_of
from evomind.reporting.plots import effects, tuning
from evomind.reporting.plots.picture import Picture, on_figure


def study_pictures(study: Study) -> Iterator[Picture]:
    """The pictures of the trials. The gallery adds the curves of the retest."""
    if not tuning.measured_trials(study):
        return
    caption = "Tuning history, with 95% intervals. Trust the retest over the best trial."
    yield Picture("tuning-history", caption, partial(on_figure, tuning.plot_tuning_history, study))
    if len(study.objectives) > 1:
        caption = "The front: trials that no other beats in both objectives."
        yield Picture("front", caption, partial(on_figure, tuning.plot_front, study))
    if study.path:
        caption = "From the start to the winner, one parameter at a time, with 95% intervals."
        draw = partial(on_figure, effects.plot_path, study)
        yield Picture("path", caption, draw)
    if not all(math.isnan(effect.p_value) for effect in study.effects.values()):
        caption = "The size of each parameter's effect, where it passes a test against noise."
        draw = partial(on_figure, effects.plot_importances, study)
        yield Picture("importances", caption, draw)
    if effects.varied_parameters(study):
        caption = (
            "Every trial against each parameter. Where the trials show a response, it is drawn "
            "with its 95% band, and with the other parameters at their average effect."
        )
        yield Picture("slices", caption, partial(effects.draw_slices, study))
    if (pair := analysis_of(study).interaction) and pair.detectable:
        caption = "The two parameters that matter most, together, with 95% bands."
        yield Picture("interaction", caption, partial(on_figure, effects.plot_interaction, study))
