"""Which boards the search can hold in memory, and which it finishes."""

import psutil

from evomind.baselines.any_rule import check_pairs
from evomind.core.errors import InputError
from evomind.games.rules import Game

MAX_OPTIMAL_CODES = 2**16 - 1  # ranks are 16-bit

# By whether colors repeat, by whether whites are told, and by pegs: the most colors measured to
# take about a minute or less, or without whites a few seconds.
_COLORS_IN_REACH = {
    (True, True): {1: 26, 2: 26, 3: 17, 4: 9, 5: 5, 6: 4, 7: 3, 8: 2, 9: 2, 10: 2, 11: 2},
    (False, True): {1: 26, 2: 26, 3: 17, 4: 11, 5: 7, 6: 6},
    (True, False): {1: 26, 2: 26, 3: 6, 4: 4, 5: 3, 6: 2, 7: 2, 8: 2, 9: 2},
    (False, False): {1: 26, 2: 26, 3: 9, 4: 6, 5: 6, 6: 6},
}
_SECRETS_IN_REACH = 40
_BYTES_BESIDE_TABLE = 2**29  # the memo, the threads and the compiled kernels


def check_fit(game: Game) -> None:
    """Refuse a board whose table of feedback, a byte for each pair of codes, cannot be held."""
    if game.lies:
        raise InputError(f"the optimal search needs a game without lies, not {game.name}")
    if game.guess_count > MAX_OPTIMAL_CODES:
        raise InputError(
            f"the optimal search cannot fit {game.name}: it has {game.guess_count:,} codes, and "
            f"the table of all pairs goes up to {MAX_OPTIMAL_CODES:,}; use the solver entropy or ga"
        )
    if not game.is_plain:
        check_pairs("the optimal search", game)
    if (table := game.size * game.guess_count) > psutil.virtual_memory().total // 2:
        raise memory_refusal(game, "over half of this machine's memory")
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        limit = process.rlimit(psutil.RLIMIT_AS)[0]
        # Running out inside the compiler would end the process without a word.
        needed = process.memory_info().vms + table + min(table, _BYTES_BESIDE_TABLE)
        if 0 <= limit < needed:
            raise memory_refusal(game, f"too much under this process's {limit / 1e9:.1f} GB limit")


def memory_refusal(game: Game, reason: str) -> InputError:
    """The error for a board whose search does not get the memory that it needs."""
    return InputError(
        f"the optimal search cannot fit {game.name}: its table of all pairs of codes takes "
        f"{game.size * game.guess_count / 1e9:.1f} GB, {reason}"
    )


def check_reach(game: Game, way_out: str) -> None:
    """Refuse a board whose search is not known to finish."""
    check_fit(game)
    if not game.is_plain:
        if game.size > _SECRETS_IN_REACH:
            raise InputError(
                f"the optimal search of {game.name} is not known to finish: beyond Mastermind, it "
                f"reaches {_SECRETS_IN_REACH} secrets; {way_out}"
            )
        return
    reach = _COLORS_IN_REACH[game.repeats, game.whites].get(game.pegs, 1)
    if game.colors > reach:
        known = f"up to {reach} colors" if reach > 1 else "no board"
        raise InputError(
            f"the optimal search of {game.name} is not known to finish: with {game.pegs} pegs it "
            f"reaches {known}, and each further color multiplies its time; {way_out}"
        )
