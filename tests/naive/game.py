"""Scoring and enumeration straight from the rules."""

import itertools


def score(secret, guess):
    black = sum(a == b for a, b in zip(secret, guess, strict=True))
    matches = sum(min(secret.count(color), guess.count(color)) for color in set(guess))
    return black, matches - black


def all_codes(game):
    codes = itertools.product(range(game.colors), repeat=game.pegs)
    return [code for code in codes if game.repeats or len(set(code)) == game.pegs]


def distance(code, history):
    total = 0
    for guess, (black, white) in history:
        would_black, would_white = score(code, guess)
        total += abs(would_black - black) + abs(would_white - white)
    return total


def consistent_codes(game, history):
    return [code for code in all_codes(game) if distance(code, history) == 0]


def wordle_marks(secret, guess):
    marks = [2 * (hidden == played) for hidden, played in zip(secret, guess, strict=True)]
    unmatched = [hidden for hidden, mark in zip(secret, marks, strict=True) if not mark]
    for place, played in enumerate(guess):
        if not marks[place] and played in unmatched:
            unmatched.remove(played)
            marks[place] = 1
    return tuple(marks)


def obeys_hard_mode(word, guess, marks):
    shown = [letter for letter, mark in zip(guess, marks, strict=True) if mark]
    greens = all(word[place] == guess[place] for place, mark in enumerate(marks) if mark == 2)
    return greens and all(word.count(letter) >= shown.count(letter) for letter in shown)
