"""Rules from a board's size to the GA's settings. experiments/presets.toml holds their studies."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from evomind.codebreaker.choosing.chooser import ChoiceRules
from evomind.codebreaker.choosing.outlook import evolved_opener
from evomind.codebreaker.turn import TurnRules
from evomind.games.rules import Code, Game

#: Values by key. A key that is missing has the default that it was declared with.
Preset = dict[str, Any]

TURN_KEYS = (*TurnRules.model_fields, *ChoiceRules.model_fields)

_LARGEST_TOURNAMENT_BOARD = 10**10  # beyond it, tournaments converge before they find a code
_LARGE_BOARD = 10**9  # codes, on a board past 16x26
#: The colors of the opener, where experiments/openers.py finds a better one than the default's.
_OPENER_COLORS = {"5x8": 3, "7x10": 4}


def default_opener(game: Game) -> Code:
    """Just under half of the colors: 1123 on 4x6, 112234 on 6x9. See experiments/openers.py."""
    if not game.rule.tells_wins:  # a user's rule, which may be slow
        return evolved_opener(game, secrets=500, probes=400)
    if game.lexicon:
        return evolved_opener(game, secrets=2500, probes=4000)
    if not game.repeats:
        return tuple(range(game.pegs))
    distinct = math.ceil(max(4 * game.colors / 9, game.pegs / 3))
    return spread_colors(game.pegs, min(distinct, game.colors))


def spread_colors(pegs: int, colors: int) -> Code:
    """The first colors in blocks of nearly equal length, such as 112234."""
    return tuple(sorted(peg % colors for peg in range(pegs)))


def _effort(game: Game, factor: int, power: float, most: int) -> int:
    """Evaluations that grow as a power of the number of codes, rounded to two digits."""
    return int(float(f"{min(factor * game.size**power, most):.2g}"))


def _default(game: Game) -> Preset:
    """The textbook GA: tournaments, crossover, mutation, elitism and restarts."""
    if game.size > _LARGEST_TOURNAMENT_BOARD:
        return _small_crowding(game)
    return {
        "population": 150,
        "elitism": 0.02,
        "mutation": round(0.4 / game.pegs, 3),
        "swap": 0.2,
        "inversion": 0.02,
        "crossover": 0.6,
        "stagnation": 12,
        "candidates": 200,
        "budget": max(15_000, _effort(game, 500, 0.25, 10**6)),
        "interval": 3,
        "carry": True,
        "probes": 144,
        "opener": game.format_code(default_opener(game)),
    }


def _crowding(game: Game) -> Preset:
    """Crowding keeps an even sample of the consistent codes, and the guess is evolved on it."""
    budget = _effort(game, 2500, 0.28, 8_000_000)
    return {
        "population": 256 if game.size < 10**5 else 512,
        "mutation": round(min(1, game.colors / game.pegs) / game.pegs, 3),
        "swap": 1.0,
        "crossover": 0.02,  # more does not pay here, and none would leave the `mate` slot unused
        "select": "everyone",
        "mutate": "single",
        "evaluate": "match-distance",
        "replace": "crowding",
        "temperature": 0.33,
        "candidates": 3000 if game.size < 10**8 else 6000,
        "budget": budget,
        "patience": budget // 8,
        "limit": min(1000 * budget, 200_000_000),
        "interval": game.pegs,
        "carry": True,
        "warm_start": True,
        "probes": min(2000, 15 * game.pegs * game.colors),
        "lookahead": 1000 if game.size < 10**8 else 2000,
        "opener": game.format_code(default_opener(game)),
    }


def _small_crowding(game: Game) -> Preset:
    """The strong GA with few individuals, repair, and little patience."""
    budget = _effort(game, 330, 0.22, 1_000_000)
    return {
        **_crowding(game),
        "population": max(24, min(256, budget // 200)),
        "crossover": 0.3,
        "repair": True,
        "candidates": 300,
        "budget": budget,
        "patience": budget // 5,
        "limit": min(1000 * budget, 200_000_000),
        "interval": 2,
        "probes": 300,
        "lookahead": 100,
    }


def _learned(game: Game) -> Preset:
    """What `strong` and `frugal` share."""
    colors = _OPENER_COLORS.get(game.board)
    opener = spread_colors(game.pegs, colors) if colors else default_opener(game)
    return {"choice": "learned", "opener": game.format_code(opener)}


def _strong(game: Game) -> Preset:
    """Crowding with a larger sample, and as much choosing as the same time buys."""
    return {
        **_crowding(game),
        **_learned(game),
        "candidates": 8000,
        "budget": _effort(game, 3000, 0.275, 8_000_000),
        "probes": _effort(game, 60, 0.29, 4000),
        "shortlist": 32 if game.size < 10**4 else 64,
        "lookahead": 8000,
    }


def _frugal(game: Game) -> Preset:
    """Small crowding, with a cheap form of the strong choice."""
    return {
        **_small_crowding(game),
        **_learned(game),
        "probes": 800,
        "shortlist": 16,
        "lookahead": 200,
    }


def _on_a_list(game: Game, effort: int) -> Preset:
    """Steps of several letters, as a word with one letter changed is mostly nearest to itself."""
    return {
        "population": max(8, min(game.size // 4, 256)),
        "mutation": round(min(2.5 / game.pegs, 1), 3),
        "swap": 0.3,
        "crossover": 0.3,
        "select": "everyone",
        "replace": "crowding",
        "temperature": 1.0,
        "candidates": 500 * effort,
        "budget": 3 * effort * game.size,
        "patience": effort * game.size,
        "limit": 100 * game.size,
        "carry": True,
        "probes": 250 * effort**2,
        "opener": game.format_code(default_opener(game)),
    }


def _on_a_large_board(game: Game, effort: int) -> Preset:
    """A few warm lineages that walk on from turn to turn. A longer game has shorter turns."""
    limit = int(float(f"{effort**2 * min(1.15e7 / math.log2(game.size), 125_000):.2g}"))
    # Once the whites have told how often each color occurs, only swaps can succeed.
    recoloring = min(1, game.colors / game.pegs) if game.whites else 2.5
    warmth = max(0.14, 3.9 / game.pegs) if game.whites else 0.15 + 0.06 / game.colors
    return {
        "population": max(6, min(20_000 // game.pegs**2, 128)),
        "mutation": round(min(recoloring / game.pegs, 1), 4),
        "swap": 1.0,
        "crossover": 0.0,
        "select": "everyone",
        "mutate": "single",
        "evaluate": "peg-distance",
        "replace": "crowding",
        "temperature": round(min(warmth, 0.22), 3),
        "candidates": 500,
        "budget": limit // 8,
        "limit": limit,
        "interval": 30,
        "carry": True,
        "warm_start": True,
        "consensus": game.colors > 2,
        "probes": 250 * effort,
        "opener": game.format_code(default_opener(game)),
    }


def _for_any_game(on_a_board: Callable[[Game], Preset], effort: int) -> Callable[[Game], Preset]:
    def preset(game: Game) -> Preset:
        if game.lexicon:
            return _on_a_list(game, effort)
        if game.counts_pegs and not (game.packed or game.lies) and game.size > _LARGE_BOARD:
            return _on_a_large_board(game, effort)
        values = on_a_board(game)
        if game.is_plain:
            return values
        budget = min(values["budget"], 50_000 * effort)
        return values | {
            "choice": "expected-guesses",
            "candidates": min(values["candidates"], 500 * effort),
            "probes": 75 * effort**2,
            "budget": budget,
            "patience": min(values.get("patience", 0), budget // 2),
            "limit": 10 * budget,
        }

    return preset


PRESETS: Mapping[str, Callable[[Game], Preset]] = {
    "default": _for_any_game(_default, 2),
    "frugal": _for_any_game(_frugal, 1),
    "strong": _for_any_game(_strong, 4),
}


def shared_preset(game: Game, algorithm: str) -> Preset:
    """What other algorithms take from the default GA: the keys of a turn, and its fitness."""
    preset = PRESETS["default"](game)
    shared = {key: preset[key] for key in ("budget", *TURN_KEYS) if key in preset}
    if preset.get("evaluate") == "peg-distance":
        shared["evaluate"] = preset["evaluate"]
        if algorithm == "annealing":  # one long walk, around the warmth that suits this fitness
            warmth = preset["temperature"]
            shared |= {"walkers": 1, "temperature": f"{2 * warmth:.2g}..{0.75 * warmth:.2g}"}
    return shared
