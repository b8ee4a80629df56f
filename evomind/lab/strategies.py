"""Writing down what a deterministic solver plays, as a strategy."""

import numpy as np

from evomind.baselines.strategy import MAX_STRATEGY_TURNS, Strategy, grow_strategy, strategy_board
from evomind.baselines.tree import TreeSolver
from evomind.core.errors import InputError
from evomind.core.progress import Progress
from evomind.games.protocol import Solver
from evomind.games.referee import play_game
from evomind.games.rules import Code, Game, as_game
from evomind.lab.running.workers import count_jobs
from evomind.solvers import make_solver


def build_strategy(
    game: Game | str,
    solver: Solver | str,
    *,
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> Strategy:
    """Work out the whole decision tree of a deterministic solver.

    Args:
        game: The board, or its name. It may have up to 1,048,576 codes.
        solver: A solver that draws no random numbers, or its text, such as `knuth:opener=1122`.
        jobs: The number of threads; None uses every core.
        progress: Called as `progress(done, total)`. It may restart with each turn.

    Returns:
        What the solver guesses in every position that can come up.

    Example:
        >>> import evomind
        >>> evomind.build_strategy("3x4", "swaszek").root.guess
        (0, 0, 1)
    """
    game, solver, jobs = as_game(game), make_solver(solver), count_jobs(jobs)
    if not solver.deterministic:
        raise InputError(
            f"{solver.label} draws random numbers, so it has no one strategy; "
            "choose a deterministic solver, such as knuth"
        )
    solver.check(game)
    board = strategy_board(game)
    if isinstance(solver, TreeSolver) and game.is_plain:
        moves = solver.tree(game).play(board.codes, jobs=jobs, progress=progress).moves
        return grow_strategy(game, lambda possible, turn: tuple(moves[possible[0], turn].tolist()))
    games = {}
    for rank in board.secrets.tolist():
        games[rank] = _guesses(game, solver, board.code(rank))
        if progress:
            progress(len(games), game.size)
    return grow_strategy(game, lambda possible, turn: games[possible[0]][turn])


def _guesses(game: Game, solver: Solver, secret: Code) -> list[Code]:
    rng = np.random.default_rng(0)
    record = play_game(game, solver, secret, rng, max_turns=MAX_STRATEGY_TURNS)
    if not record.solved:
        raise InputError(
            f"{solver.label} does not find {record.secret} within {MAX_STRATEGY_TURNS} guesses, "
            "so it has no whole strategy"
        )
    return [game.parse_code(turn.guess) for turn in record.turns]
