"""Hypothesis strategies for games and their codes."""

from hypothesis import strategies as st

from evomind.games.notation import PACKED_COLORS, PACKED_PEGS
from evomind.games.rules import Game


@st.composite
def games(draw, max_pegs=PACKED_PEGS, max_colors=PACKED_COLORS):
    pegs, colors = draw(st.integers(1, max_pegs)), draw(st.integers(1, max_colors))
    return Game(pegs, colors, repeats=pegs > colors or draw(st.booleans()))


def codes(game):
    if not game.repeats:
        return st.permutations(range(game.colors)).map(lambda order: tuple(order[: game.pegs]))
    palettes = st.lists(st.integers(0, game.colors - 1), min_size=1, max_size=game.colors)
    return palettes.flatmap(lambda palette: st.tuples(*[st.sampled_from(palette)] * game.pegs))
