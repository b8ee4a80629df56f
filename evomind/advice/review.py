"""A game that a person plays: its secret, and how their guesses compare with a solver's."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass

from evomind.advice.hints import advise, choose_solver, count_codes
from evomind.advice.marks import WON
from evomind.advice.turns import MAX_TURNS, check_turn_count
from evomind.core.progress import Progress
from evomind.core.randomness import Purpose, check_seed, solver_rng
from evomind.games.protocol import History, Solver
from evomind.games.referee import Referee
from evomind.games.rules import Answer, Code, Game, as_game


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewedTurn:
    """One guess beside the solver's in the same position. A count is None if too large to take."""

    guess: str
    feedback: Answer
    before: int | None  #: the codes that were possible
    after: int | None
    solver_guess: str | None
    solver_after: int | None  #: the codes that its guess would have left, for this secret


def review_game(
    game: Game | str,
    secret: str | Iterable[int],
    guesses: Iterable[str | Iterable[int]],
    *,
    solver: Solver | str | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> tuple[ReviewedTurn, ...]:
    """How much each guess of a game narrowed the field, and how much the hint would have.

    Args:
        game: A `Game`, or its name.
        secret: The code that was to be broken.
        guesses: The guesses, in the order in which they were played.
        solver: Whose guesses to compare with. By default, the one that `hint` uses.
        seed: Fixes the solver's random choices, and the referee's lies.
        progress: Called with the turns reviewed so far and the number of all turns.

    Returns:
        One record for each guess.

    Example:
        >>> (turn,) = evomind.review_game("4x6", "3632", ["1111"], solver="knuth")
        >>> turn.after, turn.solver_guess, turn.solver_after
        (625, '1122', 256)
    """
    game, seed = as_game(game), check_seed(seed)
    adviser, hidden = choose_solver(game, solver), game.parse_secret(secret)
    played = [game.parse_code(guess) for guess in itertools.islice(guesses, MAX_TURNS + 1)]
    check_turn_count(len(played))
    history: History = ()
    referee = Referee(game, hidden, solver_rng(seed, Purpose.BENCHMARK, 0))

    def left_by(guess: Code, told: Answer = None) -> int | None:
        told = game.rule.score(hidden, guess) if told is None else told
        return count_codes(game, [*history, (guess, told)]).count if guess != hidden else 1

    review = []
    for guess in played:
        if progress:
            progress(len(history), len(played))
        advice, feedback = advise(game, history, adviser, seed), referee.answer(guess)
        review.append(
            ReviewedTurn(
                guess=game.format_code(guess),
                feedback=feedback,
                before=advice.remaining,
                after=left_by(guess, feedback),
                solver_guess=advice.guess,
                solver_after=left_by(game.parse_code(advice.guess)) if advice.guess else None,
            )
        )
        is_silent_win = guess == hidden and not game.rule.tells_wins
        history = (*history, (guess, WON if is_silent_win else feedback))
    return tuple(review)
