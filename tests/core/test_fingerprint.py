import importlib
import json
import os
import subprocess
import sys
import textwrap
import types

import pytest

from evomind.core import origins
from evomind.core.fingerprint import fingerprint

HEAD = """
import collections, dataclasses, enum, functools, importlib, itertools, logging, os, random, re
import threading
import numpy as np
from deap import base, tools
from pydantic import Field
import evomind
"""
WRAPPER = """
def scaled(function):
    @functools.wraps(function)
    def wrapper(*arguments):
        return function(*arguments) * {}
    return wrapper
"""
SOLVER = """
class Parent(evomind.Solver):
    def check(self, game): return {}
class Darts(evomind.Player):
    def guess(self): return {}
    def observe(self, guess, feedback): pass
class thing(Parent):
    throws: int = Field({}, description="codes")
    def start(self, game, rng): return Darts()
"""
#: Modules in which `thing` depends on the number in the place of `VALUE`, as does `other.RATE`.
EDITS = {
    "constant": "def thing(x): return x + VALUE",
    "default": "def thing(x, *, y=VALUE): return x + y",
    "comprehension": "A = VALUE\ndef thing(x): return [g + A for g in x]",
    "generator": "A = VALUE\ndef thing(x): return sum(g + A for g in x)",
    "inner": "A = VALUE\ndef thing(x):\n class B:\n  c = lambda: A\n return B",
    "closure": "thing = (lambda a: lambda x: x + a)(VALUE)",
    "deep": "A = [[[[[[[[[[{1: (VALUE,)}]]]]]]]]]]\ndef thing(): return A",
    "long chain": "A = VALUE\nfor _ in range(3000): A = [A]\ndef thing(): return A",
    "cycle": "def odd(n): return thing(n - VALUE)\ndef thing(n): return odd(n)",
    "module": "import other\ndef thing(): return other.RATE",
    "module's function": "import other\ndef thing(): return other.rate()",
    "module by text": "import other\ndef thing(): return getattr(other, 'RATE')",
    "import inside": "def thing():\n import other\n return [other.RATE for _ in 'a']",
    "from inside": "def thing():\n from other import rate, RATE as r\n return r",
    "submodule": "def thing():\n import pack.inner\n return pack.inner.RATE",
    "submodule as": "def thing():\n import pack.inner as i\n return i.RATE",
    "from package": "def thing():\n from pack import inner\n return inner.RATE",
    "relative": "from pack import thing",
    "wraps ours": WRAPPER.format("VALUE")
    + "thing = scaled(evomind.GeneticSolver().toolbox.mutate)",
    "wraps deap": WRAPPER.format("VALUE") + "thing = scaled(tools.cxOnePoint)",
    "wrapped": WRAPPER.format(1) + "@scaled\ndef thing(): return VALUE",
    "penalty": "thing = tools.DeltaPenalty(bool, VALUE)(sum)",
    "feasibility": "thing = tools.ClosestValidPenalty(lambda x: x > VALUE, abs, 1)(sum)",
    "toolbox": "T = base.Toolbox()\nT.register('a', max, VALUE)\ndef thing(): return T.a()",
    "creator": "from deap import creator\nvars(creator).pop('Fit', 0)\n"
    "creator.create('Fit', base.Fitness, weights=(VALUE,))\ndef thing(): return creator.Fit()",
    "cache": "@functools.cache\ndef thing(x): return x + VALUE",
    "dispatch": "thing = functools.singledispatch(abs)\nthing.register(int, lambda x: VALUE)",
    "numba": "import numba\nA = VALUE\n@numba.njit\ndef thing(x): return x + A",
    "vectorize": "thing = np.vectorize(lambda x: x + VALUE)",
    "attribute": "def thing(): return thing.rate\nthing.rate = VALUE",
    "object": "class A:\n def b(self): return VALUE\n def __call__(self): self.b()\nthing = A()",
    "slots": "class A:\n __slots__ = 'b'\n __repr__ = id\nthing = A()\nthing.b = VALUE",
    "cached call": "class thing:\n @functools.cache\n def __call__(self): return VALUE",
    "ufunc": "import numba\nthing = numba.vectorize(lambda x: x + VALUE)",
    "rate": "thing = evomind.GeneticSolver(mutation='0.VALUE..0.1')",
    "property": "class thing:\n @property\n def a(self): return VALUE",
    "static": "class thing:\n @staticmethod\n def a(): return VALUE",
    "dataclass": "@dataclasses.dataclass(slots=True)\nclass A:\n b: int = VALUE\nthing = A()",
    "named tuple": "thing = collections.namedtuple('A', 'b')(VALUE)",
    "enum": "class A(enum.Enum):\n B = VALUE\ndef thing(): return A.B.value",
    "list's heir": "class A(list): pass\nthing = A([VALUE])",
    "long array": "thing = np.zeros(5000)\nthing[2500] = VALUE",
    "shape": "thing = np.zeros(12).reshape(VALUE, -1)",
    "set": "thing = {'a', 'b', 'c', frozenset('def'), abs, lambda: VALUE, lambda: 0}",
    "bound": "thing = collections.defaultdict(int, a=VALUE).get",
    "pattern": "thing = re.compile('a' * 300 + 'VALUE')",
    "game": "G = evomind.Game(VALUE, 6)\ndef thing(): return G",
    "distance": "thing = evomind.Distance('4x6', [('1122', (VALUE, 0))])",
    "settings": "thing = evomind.GeneticSolver(population=VALUE)",
    "solver's base": SOLVER.format("VALUE", 1, 1),
    "solver's player": SOLVER.format(1, "VALUE", 1),
    "solver's default": SOLVER.format(1, 1, "VALUE"),
    "surroundings": """
from os import environ
from random import choice, random as draw
from numpy.random import rand
LOG, LOCK, OUT = logging.getLogger("a"), threading.Lock(), __import__("sys").stdout
R, N = random.Random(), np.random.default_rng()
def thing(x):
    import not_installed
    return environ, choice, draw, rand, LOG, LOCK, OUT, R, N, x in {"a", "b", "c"}, VALUE
""",
}


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Write the modules of a user, and import `thing` from them afresh."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "pack").mkdir()

    def forget():
        for name in ("mine", "other", "pack", "pack.inner"):
            sys.modules.pop(name, None)

    def write(source, value=2):
        files = {
            "mine.py": HEAD + textwrap.dedent(source),
            "other.py": "RATE = VALUE\nSTILL = 1\ndef rate(): return RATE",
            "pack/__init__.py": "def thing():\n from . import inner\n return inner.RATE",
            "pack/inner.py": "RATE = VALUE",
        }
        for name, text in files.items():
            (tmp_path / name).write_text(text.replace("VALUE", str(value)))
        forget()
        importlib.invalidate_caches()
        return importlib.import_module("mine").thing

    yield write
    forget()


@pytest.mark.parametrize("source", EDITS.values(), ids=EDITS)
def test_an_edit_changes_the_digest_and_a_comment_does_not(load, source):
    before = fingerprint(load(source))
    assert fingerprint(load(f"\n\n# moved down\n{source}")) == before
    assert fingerprint(load(source, 3)) != before


@pytest.mark.slow
def test_digests_are_the_same_in_another_process(load, tmp_path):
    here = [fingerprint(load(source)) for source in EDITS.values()]
    for place, source in enumerate(EDITS.values()):
        (tmp_path / f"case{place}.py").write_text(HEAD + source.replace("VALUE", "2"))
    program = (
        "from evomind.core.fingerprint import fingerprint\nimport json\n"
        f"cases = (__import__(f'case{{n}}') for n in range({len(here)}))\n"
        "print(json.dumps([fingerprint(case.thing) for case in cases]))"
    )
    path = os.pathsep.join([str(tmp_path), *sys.path])
    environment = os.environ | {"PYTHONHASHSEED": "7", "PYTHONPATH": path}
    there = json.loads(subprocess.check_output([sys.executable, "-c", program], env=environment))
    assert dict(zip(EDITS, there, strict=True)) == dict(zip(EDITS, here, strict=True))


def test_docstrings_and_unused_values_do_not_count(load):
    plain = """
    import other
    def thing(x, y):
        class Inner:
            pass
        try:
            z = max(x, y, 1.5)
        except TypeError:
            z = other.STILL
        return z.game
    game = 1
    """
    spread = '''
    import other
    game = 2
    def thing(x: int, y) -> int:
        """Now explained."""
        class Inner:

            pass
        try:
            z = max(
                x,  # first
                y,
                1.5,
            )
        except TypeError:
            z = other.STILL
        return z.game
    '''
    assert fingerprint(load(plain, 2)) == fingerprint(load(spread, 3))


def test_use_does_not_change_the_digest(load):
    thing = load("""
    R = random.Random(1)
    @functools.cache
    def slow(x): return x
    class A(evomind.Solver):
        @functools.cached_property
        def table(self): return [1]
        def start(self, game, rng): return slow(R.random()), self.table, random.random()
    def thing(): return solver.start(0, 0), solver.label, solver.model_dump(), solver.__reduce__
    solver = A()
    """)
    before = fingerprint(thing)
    thing()
    assert fingerprint(thing) == before


def test_our_own_code_counts_by_name(load, monkeypatch):
    thing = load("from evomind import score\ndef thing(): return score, evomind.Game(4, 6)")
    before = fingerprint(thing)
    score = sys.modules["mine"].score
    upgraded = score.__code__.replace(co_consts=(*score.__code__.co_consts, 1), co_names=("new",))
    monkeypatch.setattr(score, "__code__", upgraded)
    monkeypatch.setattr(score, "__module__", "evomind.moved")
    monkeypatch.setitem(sys.modules, "evomind.moved", types.SimpleNamespace(score=score))
    assert fingerprint(thing) == before


def test_a_package_installed_from_source_is_the_users(tmp_path, monkeypatch):
    for package, installer in (("mine", "pip"), ("built", "conda"), ("indexed", "pip")):
        notes = tmp_path / f"{package}-1.dist-info"
        notes.mkdir()
        (tmp_path / f"{package}.py").touch()
        (notes / "RECORD").write_text(f"{package}.py,,\n")
        (notes / "INSTALLER").write_text(f"{installer}\n")
        if package != "indexed":
            (notes / "direct_url.json").write_text("{}")
    monkeypatch.setattr(origins, "_library_folders", lambda: [tmp_path.resolve()])
    files = [str(tmp_path / f"{name}.py") for name in ("mine", "built", "indexed")]
    assert list(map(origins.is_users_file, files)) == [True, False, False]
