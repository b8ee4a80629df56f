"""The one loop that plays any solver against a secret."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from evomind.core.arrays import Genes
from evomind.core.errors import InputError, whole_number
from evomind.core.jit import work_clock
from evomind.games.protocol import Generation, Player, Solver
from evomind.games.rules import Code, Game
from evomind.games.scoring import score_codes

MAX_TURN_LIMIT = 1_000_000


@dataclass(frozen=True, slots=True)
class Turn:
    """A guess, its feedback, and the work of finding it."""

    guess: str
    black: int
    white: int
    evaluations: int
    choice_scorings: int


@dataclass(frozen=True, slots=True)
class GameRecord:
    """One game. The totals include a last search that found nothing, which has no turn."""

    secret: str
    solved: bool
    turns: tuple[Turn, ...]
    evaluations: int
    choice_scorings: int
    seconds: float = field(compare=False)
    trace: tuple[Generation, ...] = field(repr=False)
    #: For each turn, the evaluations until its first consistent code, if the player counts them.
    first_hits: tuple[int, ...] = field(default=(), repr=False, compare=False)
    #: What the algorithm recorded, by name: a value for each point of the trace, or else NaN.
    curves: Mapping[str, tuple[float, ...]] = field(default_factory=dict, repr=False, compare=False)
    #: If traced, for each turn that began: how many candidates the player had found before the
    #: secret, or None if the secret was not among them. Empty for a player that shows none.
    secret_places: tuple[int | None, ...] = field(default=(), repr=False, compare=False)
    game: Game | None = field(default=None, repr=False, compare=False)

    @property
    def guesses(self) -> int:
        """How many guesses were played, the winning one included."""
        return len(self.turns)


def check_max_turns(max_turns: int | None) -> int | None:
    """Refuse a turn limit that is neither None nor a sensible count."""
    return None if max_turns is None else whole_number("max_turns", max_turns, 1, MAX_TURN_LIMIT)


def play_game(
    game: Game,
    solver: Solver,
    secret: Code,
    rng: np.random.Generator,
    *,
    max_turns: int | None = None,
    trace: bool = False,
) -> GameRecord:
    """Play until the secret is guessed, the player gives up, or the turns run out."""
    started = work_clock()
    player = solver.start(game, rng)
    if trace:
        player.trace = []
    turns: list[Turn] = []
    evaluations = scorings = 0
    solved = False
    candidates = []
    while not solved and len(turns) != max_turns:
        guess = player.guess()
        if trace:
            candidates.append(_candidates_of(player, game))
        if guess is None:
            break
        try:
            guess = game.parse_code(guess)
        except InputError as error:
            raise InputError(f"the solver {solver.label} played illegally: {error}") from None
        feedback = score_codes(secret, guess, game.whites)
        work = player.evaluations - evaluations, player.choice_scorings - scorings
        turns.append(Turn(game.format_code(guess), *feedback, *work))
        evaluations, scorings = player.evaluations, player.choice_scorings
        solved = feedback.black == game.pegs
        if not solved:
            player.observe(guess, feedback)
    return GameRecord(
        secret=game.format_code(secret),
        solved=solved,
        turns=tuple(turns),
        evaluations=player.evaluations,
        choice_scorings=player.choice_scorings,
        seconds=work_clock() - started,
        trace=tuple(player.trace or ()),
        first_hits=tuple(player.first_hits),
        curves=_curves(player.recorded),
        secret_places=_secret_places(secret, candidates),
        game=game,
    )


def _candidates_of(player: Player, game: Game) -> Genes | None:
    """A player shows its candidates as a matrix with a row per code, in the order found."""
    rows = getattr(player, "candidates", None)
    return rows.copy() if isinstance(rows, np.ndarray) and rows.shape[1:] == (game.pegs,) else None


def _secret_places(secret: Code, candidates: Sequence[Genes | None]) -> tuple[int | None, ...]:
    """Worked out once the game is over, so that no player can learn from it."""
    places = []
    for rows in candidates:
        if rows is None:
            return ()
        matching = (rows == secret).all(axis=1).nonzero()[0]
        places.append(int(matching[0]) if len(matching) else None)
    return tuple(places)


def _curves(points: Sequence[Mapping[str, float]]) -> dict[str, tuple[float, ...]]:
    names = dict.fromkeys(name for point in points for name in point)
    return {name: tuple(point.get(name, math.nan) for point in points) for name in names}
