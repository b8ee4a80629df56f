"""The user's code of these runs. They open without it."""

import random

import evomind


def loss(model):
    return abs(model["layers"] - 3) + model["rate"] + (model["kind"] == "a") + random.gauss(0, 0.1)


def too_deep(model):
    return model["layers"] - 3


def wells(code):
    return code[0] ** 2, (code[0] - 2) ** 2


def shared_colors(secret, guess):
    return len(set(secret) & set(guess))


genes = evomind.Mixed(layers=evomind.Integers(1, 4), rate=evomind.Reals(0, 1), kind=["a", "b"])
model = evomind.Problem(loss, space=genes, constraints=too_deep)
tradeoff = evomind.Problem(wells, space=evomind.Reals(-4, 4, length=1), objectives=2)
colors = evomind.Game(pegs=2, colors=3, rule=shared_colors)
