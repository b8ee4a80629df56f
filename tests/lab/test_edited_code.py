"""A kept run resumes with the code that it began with, and with no other."""

import importlib
import sys

import pytest

import evomind

SMALL_GA = "ga:population=20,candidates=5,budget=200"
OPERATORS = f"""
import functools, random
from deap import tools
import evomind

RATE = VALUE

def redraw(code):
    code[:] = [random.randrange(4) if random.random() < RATE else color for color in code]
    return (code,)

def sometimes(operator):
    @functools.wraps(operator)
    def wrapper(children):
        return operator(children) if children.rng.random() < RATE else children
    return wrapper

class Darts(evomind.Player):
    def __init__(self, rng): self.rng = rng
    def guess(self): return tuple(int(self.rng.random() * 40 + RATE) % 4 for _ in range(3))
    def observe(self, guess, feedback): pass

class Thrower(evomind.Solver):
    name = "thrower"
    def start(self, game, rng): return Darts(rng)

def solvers():
    inline, wrapped, stock = (evomind.make_solver("{SMALL_GA}") for _ in range(3))
    inline.toolbox.register("mutate", lambda code: redraw(code))
    wrapped.toolbox.decorate("mate", sometimes)
    stock.toolbox.register("mate", tools.cxUniform, indpb=0.5)
    return ["{SMALL_GA},mutate=edited:redraw", inline, wrapped, stock, Thrower()]
"""
ALGORITHMS = """
import numpy as np

def weighed(code):
    return sum(gene * RATE for gene in code)

class Climber(evomind.Algorithm):
    name = "climber"
    def evolve(self, search):
        while True:
            yield search.evaluate(search.random(int(RATE * 100)))
"""


@pytest.fixture
def edit(tmp_path, monkeypatch):
    """Write the user's module with some RATE, and import it as a new process would."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def write(rate, preface=""):
        (tmp_path / "edited.py").write_text(
            preface + OPERATORS.replace("VALUE", str(rate)) + ALGORITHMS
        )
        sys.modules.pop("edited", None)
        importlib.invalidate_caches()
        return importlib.import_module("edited")

    yield write
    del sys.modules["edited"]


@pytest.mark.parametrize(
    ("name", "setup"),
    [
        ("edited:redraw", lambda mine: ("3x4", mine.solvers()[0])),
        ("mutate=lambda", lambda mine: ("3x4", mine.solvers()[1])),
        ("mate=", lambda mine: ("3x4", mine.solvers()[2])),
        ("Thrower", lambda mine: ("3x4", "edited:Thrower")),
        ("Climber", lambda mine: ("3x4", mine.Climber())),
        ("edited:weighed", lambda mine: (evomind.Problem(mine.weighed, 5), "ga:budget=200")),
    ],
)
def test_an_edit_is_refused_by_name_and_a_comment_is_not(edit, tmp_path, name, setup):
    out = tmp_path / "out"
    evomind.benchmark(*setup(edit(0.3)), runs=2, out=out)
    with pytest.raises(evomind.InputError, match=rf"{name}.* has been edited"):
        evomind.benchmark(*setup(edit(0.4)), runs=3, out=out)
    (resumed,) = evomind.benchmark(*setup(edit(0.3, "# A comment.\n\n")), runs=3, out=out)
    assert resumed.runs == 3
