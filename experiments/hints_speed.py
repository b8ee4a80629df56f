"""What hints cost on each size of board, and whether a mistyped feedback is traced.

Each game is played by its hints. Then, for each turn, one white is taken for a black or the other
way round (without whites, a black is added), and the hint is asked about the whole game.
Run: python experiments/hints_speed.py
"""

import time
from collections import Counter

from evomind.advice.hints import choose_solver, hint
from evomind.core.errors import InputError
from evomind.games.drawing import draw_secret
from evomind.games.referee import score
from evomind.games.rules import Feedback, Game

GAMES = {"4x6": 10, "5x8": 10, "8x12": 5, "12x12": 3, "16x6": 3, "16x26": 2, "8x6-blacks": 5}


def timed_hint(game, turns, seconds):
    started = time.process_time()
    advice = hint(game, turns)
    seconds.append(time.process_time() - started)
    return advice


def play(game, seed, seconds, tally):
    """The turns up to the one that leaves a single code."""
    secret, turns = draw_secret(game, seed), []
    while (advice := timed_hint(game, turns, seconds)).remaining != 1:
        tally["hints"] += 1
        tally["counted"] += advice.remaining is not None
        turns.append((advice.guess, score(game, secret, advice.guess)))
    return turns


def mistype(game, turns, seconds, tally):
    for index, (guess, truth) in enumerate(turns):
        shift = 1 if truth.white or not game.whites else -1
        typo = guess, Feedback(truth.black + shift, truth.white - shift if game.whites else 0)
        try:
            advice = timed_hint(game, [*turns[:index], typo, *turns[index + 1 :]], seconds)
        except InputError:
            continue  # no code could give it
        tally[advice.status] += 1
        corrections = {suspect.turn: suspect.corrections for suspect in advice.suspects}
        tally["traced"] += truth in corrections.get(index + 1, ())


if __name__ == "__main__":
    for board, games in GAMES.items():
        game, tally, honest, mistyped = Game.parse(board), Counter(), [], []
        hint(game, [(draw_secret(game, 0), (1, 0))])  # compiles
        for seed in range(games):
            mistype(game, play(game, seed, honest, tally), mistyped, tally)
        print(
            f"{board} ({choose_solver(game).label}): slowest hint {max(honest):.2f} s, "
            f"{tally['counted']} of {tally['hints']} counted; with a typo, slowest "
            f"{max(mistyped):.2f} s, {tally['traced']} of {tally['contradiction']} "
            f"contradictions traced, {tally['undecided']} undecided"
        )
