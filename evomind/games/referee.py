"""The one loop that plays any solver against a secret."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from evomind.core.arrays import Genes
from evomind.core.errors import InputError, whole_number
from evomind.core.jit import work_clock
from evomind.core.seeding import seeded_globals
from evomind.games.feedback.wordle import uses_hints
from evomind.games.lies import LIE_CHANCE, possible_misses
from evomind.games.protocol import Generation, History, Player, Solver
from evomind.games.rules import Answer, Code, Game, as_game

MAX_TURN_LIMIT = 1_000_000


@dataclass(frozen=True, slots=True)
class Turn:
    """A guess, its feedback, and the work of finding it."""

    guess: str
    black: int | None  #: None under a rule without blacks and whites
    white: int | None
    evaluations: int
    choice_scorings: int
    feedback: Answer = field(default=None, compare=False)  #: as it was told, under any rule
    lie: bool = False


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


def score(game: Game | str, secret: str | Iterable[int], guess: str | Iterable[int]) -> Answer:
    """The feedback that a guess earns against a secret.

    Args:
        game: A `Game` or its name.
        secret: A code, as text in the game's symbols or as colors counted from 0.
        guess: Another.

    Returns:
        The blacks and the whites. In Wordle, a mark for each letter: 0 for gray, 1 for yellow and
        2 for green. Under your own rule, its answer.

    Example:
        >>> evomind.score("4x6", "1123", "3121")
        Feedback(black=2, white=2)
    """
    game = as_game(game)
    return game.rule.score(game.parse_code(secret), game.parse_code(guess))


def check_max_turns(max_turns: int | None) -> int | None:
    """Refuse a turn limit that is neither None nor a sensible count."""
    return None if max_turns is None else whole_number("max_turns", max_turns, 1, MAX_TURN_LIMIT)


def check_hard_mode(game: Game, history: History, guess: Code) -> None:
    """Refuse a guess that hard mode rules out."""
    for earlier, marks in history if game.hard else ():
        if not uses_hints(np.array([guess]), earlier, marks)[0]:
            raise InputError(
                f"in hard mode, {game.format_code(guess)} must use the hints of "
                f"{game.format_code(earlier)}={game.format_feedback(marks)}"
            )


class Referee:
    """Keeps a secret and answers guesses. Lies come from a stream that `rng` spawns."""

    def __init__(self, game: Game, secret: Code, rng: np.random.Generator) -> None:
        #: The turns so far, as they were told.
        self.history: list[tuple[Code, Answer]] = []
        #: The true answer of each turn that was a lie, by its number from 1.
        self.truths: dict[int, Answer] = {}
        self.game, self.secret = game, game.parse_secret(secret) if game.lexicon else secret
        self._rng = rng.spawn(1)[0] if game.lies else rng

    def allow(self, guess: str | Iterable[int]) -> Code:
        """The code, if it may be played now."""
        check_hard_mode(self.game, self.history, code := self.game.parse_guess(guess))
        return code

    def answer(self, guess: Code) -> Answer:
        """The feedback on an allowed guess."""
        game = self.game
        told = truth = game.rule.score(self.secret, guess)
        may_lie = len(self.truths) < game.lies and guess != self.secret
        if may_lie and self._rng.random() < LIE_CHANCE:  # noqa: SIM102
            if others := [other for other in possible_misses(game, guess) if other != truth]:
                told = others[self._rng.integers(len(others))]
                self.truths[len(self.history) + 1] = truth
        self.history.append((guess, told))
        return told

    def check_rule(self) -> None:
        """Refuse a rule that would now answer a turn in another way."""
        rule, spell = self.game.rule, self.game.format_code
        for number, (guess, told) in enumerate(self.history, 1):
            if (now := rule.score(self.secret, guess)) != (then := self.truths.get(number, told)):
                raise InputError(
                    f"the rule of {self.game.name} changed its answer to {spell(guess)} against "
                    f"{spell(self.secret)} from {then} to {now}; it must depend on them alone"
                )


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
    referee = Referee(game, secret, rng)  # first, so that every solver meets the same lies
    with seeded_globals(rng, needed=not solver._is_ours()):
        return _play(referee, solver, rng, max_turns or game.turn_limit, trace)


def _play(
    referee: Referee, solver: Solver, rng: np.random.Generator, max_turns: int, trace: bool
) -> GameRecord:
    started, game, secret = work_clock(), referee.game, referee.secret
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
            guess = referee.allow(guess)
        except InputError as error:
            raise InputError(f"the solver {solver.label} played illegally: {error}") from None
        feedback = referee.answer(guess)
        black, white = feedback if game.counts_pegs else (None, None)
        work = player.evaluations - evaluations, player.choice_scorings - scorings
        lie = len(turns) + 1 in referee.truths
        turns.append(Turn(game.format_code(guess), black, white, *work, feedback, lie))
        evaluations, scorings = player.evaluations, player.choice_scorings
        solved = guess == secret
        if not solved:
            player.observe(guess, feedback)
    if not game.counts_pegs:
        referee.check_rule()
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
