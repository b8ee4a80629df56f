"""The next guess in a person's game, how many codes remain, and what to do about a dead end."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from evomind.advice.census import SECOND, Census
from evomind.advice.counting import as_codes, find_fitting
from evomind.advice.history import make_history
from evomind.advice.history_file import read_history
from evomind.advice.marks import is_win
from evomind.advice.suspects import Suspect, find_suspects
from evomind.advice.turns import TurnLike, WrittenTurn, parse_turns
from evomind.baselines.one_step import Entropy
from evomind.baselines.stored import PROVEN_BOARDS, RECORD_BOARDS, BestKnown, Optimal, StrategyFile
from evomind.core.randomness import Purpose, check_seed, solver_rng
from evomind.core.textfile import PathLike
from evomind.games.lies import Belief
from evomind.games.protocol import History, Solver
from evomind.games.rules import Code, Game, as_game
from evomind.solvers import make_solver

MAX_LISTED = 20
COUNTING_BUDGET = SECOND // 2
PROOF_BUDGET = 10 * SECOND

_MOST_CODES_FOR_OPTIMAL = 1_000
_MOST_CODES_FOR_OPTIMAL_WITHOUT_WHITES = 200
_MOST_PEGS_FOR_ENTROPY = 750_000  # summed over all codes
_MOST_PAIRS_FOR_ENTROPY = {True: 2**26, False: 2**20}  # by whether the rule is compiled


@dataclass(frozen=True, slots=True, kw_only=True)
class Hint:
    """Where a game stands.

    `contradiction` is proven by an exact search. `undecided` means that the search used up its
    budget without either a code that fits or such a proof. Neither has a `guess`.
    """

    status: Literal["open", "solved", "contradiction", "undecided"]
    guess: str | None = None
    solver: str | None = None  #: who chose the guess; None if it came from the exact search
    remaining: int | None  #: exact, or None when there are too many to count
    codes: tuple[str, ...] = ()  #: all that remain, if no more than `MAX_LISTED` do
    suspects: tuple[Suspect, ...] = ()
    suspects_complete: bool = True  #: False if the budget ran out, so that there may be more
    #: After a contradiction: words that fit and may be guessed, but are not among the answers.
    other_words: tuple[str, ...] = ()


def hint(
    game: Game | str,
    turns: str | Iterable[TurnLike] = (),
    *,
    history: PathLike | None = None,
    solver: Solver | str | None = None,
    seed: int = 0,
) -> Hint:
    """Suggest the next guess in a game, and count the codes that remain.

    A spelling of feedback that has a second common meaning is reported on the `evomind` logger.

    Args:
        game: A `Game`, or its name.
        turns: The turns so far. Each is text such as `"1122=1,0"`, a tuple such as
            `("1122", "1b")` or `("1122", 1, 0)`, or a recorded `Turn`.
        history: A file with the turns that came before `turns`.
        solver: Who chooses the guess. By default, the strongest solver that suits the board.
        seed: Fixes the solver's random choices.

    Returns:
        The guess and the count, or after a contradiction the turns that may be mistyped.

    Example:
        >>> advice = evomind.hint("4x6", ["1122=1,0", "1344=0,1"], solver="knuth")
        >>> advice.guess, advice.remaining
        ('3526', 44)
    """
    game = as_game(game)
    adviser = choose_solver(game, solver)
    adviser.warn(game)
    written = gather_turns(game, turns, history)
    return advise(game, make_history(game, written), adviser, check_seed(seed))


def gather_turns(
    game: Game, turns: str | Iterable[TurnLike], file: PathLike | None
) -> list[WrittenTurn]:
    """The turns in a history file, if there is one, and then `turns`."""
    return parse_turns(game, turns, [] if file is None else read_history(game, file))


def choose_solver(game: Game, solver: Solver | str | None = None) -> Solver:
    """The given solver, or the strongest that needs about a second on a board of this size."""
    chosen = make_solver(_default_solver(game) if solver is None else solver)
    chosen.check(game)
    return chosen


def _default_solver(game: Game) -> Solver | str:
    if not game.is_plain:
        is_small = game.size * game.guess_count <= _MOST_PAIRS_FOR_ENTROPY[game.rule.is_compiled]
        return "entropy" if is_small else "ga:preset=strong"
    small = _MOST_CODES_FOR_OPTIMAL if game.whites else _MOST_CODES_FOR_OPTIMAL_WITHOUT_WHITES
    if game.size <= small or game.board in PROVEN_BOARDS:
        return "optimal"
    if game.board in RECORD_BOARDS:
        return BestKnown()
    return "entropy" if game.size * game.pegs <= _MOST_PEGS_FOR_ENTROPY else "ga:preset=strong"


def count_codes(game: Game, history: History) -> Census:
    """Count the codes that fit, as far as a hint's budget allows."""
    return find_fitting(game, history, COUNTING_BUDGET, listed=MAX_LISTED, counting=True)


def advise(game: Game, history: History, solver: Solver, seed: int) -> Hint:
    """The hint for a history that is already checked."""
    census = count_codes(game, history)
    if census.count is None and not census.codes and game.is_plain:
        census = find_fitting(game, history, PROOF_BUDGET, listed=MAX_LISTED + 1)
    if census.count == 0:
        suspects, complete = find_suspects(game, history)
        return Hint(
            status="contradiction",
            remaining=0,
            suspects=suspects,
            suspects_complete=complete,
            other_words=tuple(map(game.format_code, _other_words(game, history))),
        )
    guess = None
    if census.count != 1 and (census.codes or not game.is_plain):
        guess = _ask(solver := _in_charge(solver, game, history), game, history, seed)
    if not (guess or census.codes):
        return Hint(status="undecided", remaining=None)
    few = census.count == len(census.codes) <= MAX_LISTED
    return Hint(
        status="solved" if any(is_win(game, *turn) for turn in history) else "open",
        guess=game.format_code(guess or min(census.codes)),
        solver=(solver.alias or solver.label) if guess else None,
        remaining=census.count,
        codes=tuple(map(game.format_code, sorted(census.codes))) if few else (),
    )


def _other_words(game: Game, history: History) -> tuple[Code, ...]:
    if game.lexicon is None or any(is_win(game, *turn) for turn in history):
        return ()
    return as_codes(Belief.of(game, game.lexicon.guesses, history).codes[:MAX_LISTED])


def _in_charge(solver: Solver, game: Game, history: History) -> Solver:
    """Who really chooses: a finished strategy leaves it to `entropy` after another guess."""
    if isinstance(solver, Optimal | BestKnown | StrategyFile):
        player = solver.start(game, solver_rng(0, Purpose.BENCHMARK, 0))
        for guess, feedback in history:
            if player.guess() != guess:
                return Entropy()
            player.observe(guess, feedback)
    return solver


def _ask(solver: Solver, game: Game, history: History, seed: int) -> Code | None:
    """The solver's guess, unless it gives up or repeats one that cannot have been a lie."""
    player = solver.start(game, solver_rng(seed, Purpose.BENCHMARK, len(history)))
    for turn in history:
        player.observe(*turn)
    if (guess := player.guess()) is None:
        return None
    guess = game.parse_guess(guess)
    return guess if game.lies or all(guess != played for played, _ in history) else None
