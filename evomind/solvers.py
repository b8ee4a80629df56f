"""From text such as `ga:population=400` to solvers and problems, and playing one game."""

import copy
import inspect
import pkgutil
import re
from collections.abc import Iterable, Mapping
from typing import Any

from evomind.core.errors import InputError, quote, unknown
from evomind.core.exits import refusing_exit
from evomind.core.fingerprint import reached_generators
from evomind.core.import_paths import import_path, is_import_path, literal
from evomind.core.parsing import naming
from evomind.core.randomness import Purpose, solver_rng
from evomind.core.seeding import own_generators
from evomind.core.settings import parse_settings
from evomind.games.drawing import draw_secret
from evomind.games.protocol import Solver
from evomind.games.referee import GameRecord, check_max_turns, play_game
from evomind.games.rules import Game, as_game
from evomind.problems.hidden import BuiltInProblem, HiddenOptimum
from evomind.problems.problem import Problem

Solvers = Solver | str | Iterable[Solver | str] | Mapping[str, Solver | str]

# Import paths, so that a command loads only the solver that it plays.
_SOLVERS = {
    "ga": "evomind.codebreaker.solver:GeneticSolver",
    "mu-plus-lambda": "evomind.algorithms.mu_plus_lambda:MuPlusLambda",
    "mu-comma-lambda": "evomind.algorithms.mu_comma_lambda:MuCommaLambda",
    "one-plus-one": "evomind.algorithms.one_plus_one:OnePlusOne",
    "rls": "evomind.algorithms.rls:RandomizedLocalSearch",
    "one-plus-lambda-lambda": "evomind.algorithms.one_plus_lambda_lambda:OnePlusLambdaLambda",
    "p3": "evomind.algorithms.p3:Pyramid",
    "annealing": "evomind.algorithms.annealing:Annealing",
    "umda": "evomind.algorithms.umda:Umda",
    "de": "evomind.algorithms.differential:DifferentialEvolution",
    "cma-es": "evomind.algorithms.cma_es:CmaEs",
    "islands": "evomind.algorithms.islands:Islands",
    "nsga-ii": "evomind.algorithms.nsga_ii:NsgaII",
    "random-search": "evomind.algorithms.random_search:RandomSearch",
    "deap": "evomind.algorithms.deap_simple:DeapSimple",
    "baseball-ga": "evomind.problems.baseball.algorithm:PublishedGA",
    "berghman": "evomind.codebreaker.berghman:Berghman",
    "swaszek": "evomind.baselines.swaszek:Swaszek",
    "swaszek-random": "evomind.baselines.swaszek:SwaszekRandom",
    "swaszek-next": "evomind.baselines.swaszek:SwaszekNext",
    "knuth": "evomind.baselines.one_step:Knuth",
    "knuth-random": "evomind.baselines.one_step:KnuthRandom",
    "most-parts": "evomind.baselines.one_step:MostParts",
    "entropy": "evomind.baselines.one_step:Entropy",
    "expected-size": "evomind.baselines.one_step:ExpectedSize",
    "optimal": "evomind.baselines.stored:Optimal",
    "best-known": "evomind.baselines.stored:BestKnown",
    "strategy": "evomind.baselines.stored:StrategyFile",
}
_PROBLEMS = {
    "onemax": "evomind.problems.onemax:OneMax",
    "leading-ones": "evomind.problems.leading_ones:LeadingOnes",
    "trap": "evomind.problems.trap:Trap",
    "jump": "evomind.problems.landscapes:Jump",
    "ising": "evomind.problems.landscapes:IsingRing",
    "hiff": "evomind.problems.landscapes:Hiff",
    "nk": "evomind.problems.nk:NkLandscape",
    "maxsat": "evomind.problems.maxsat:MaxSat",
    "ioh": "evomind.problems.suites:IohProblem",
    "sphere": "evomind.problems.continuous:Sphere",
    "rosenbrock": "evomind.problems.continuous:Rosenbrock",
    "rastrigin": "evomind.problems.continuous:Rastrigin",
    "queens": "evomind.problems.queens:Queens",
    "knapsack": "evomind.problems.knapsack:Knapsack",
    "tsp": "evomind.problems.tsp:Tsp",
    "zdt1": "evomind.problems.zdt:Zdt1",
    "zdt2": "evomind.problems.zdt:Zdt2",
    "zdt3": "evomind.problems.zdt:Zdt3",
    "zdt4": "evomind.problems.zdt:Zdt4",
    "zdt6": "evomind.problems.zdt:Zdt6",
    "dtlz2": "evomind.problems.zdt:Dtlz2",
    "baseball": "evomind.problems.baseball.problem:NumberBaseball",
}


def list_solvers() -> dict[str, type[Solver]]:
    """Every built-in solver's class by name.

    Returns:
        The classes. Each one's `describe()` gives its keys.

    Example:
        >>> "walkers" in evomind.list_solvers()["annealing"].describe()
        True
    """
    return {name: _solver_class(name) for name in _SOLVERS}


def list_problems() -> dict[str, type[HiddenOptimum]]:
    """The keys of every built-in problem, by its name."""
    return {name: pkgutil.resolve_name(path) for name, path in _PROBLEMS.items()}


def make_solver(solver: Solver | str) -> Solver:
    """The solver that a text describes.

    Args:
        solver: `NAME[:KEY=VALUE,...]`, or your own class as `module:Class(key=value, ...)`.
            `small=` in front gives it a short name. A `Solver` is returned as it is.

    Returns:
        The solver, with its settings checked.

    Example:
        >>> evomind.make_solver("GA: population = 400").label
        'ga:population=400'
    """
    if isinstance(solver, Solver):
        return solver
    if not isinstance(solver, str):
        fix = f"; call it, as {solver.__name__}()" if inspect.isclass(solver) else ""
        raise InputError(f"a solver is a Solver or text such as 'ga', not {quote(solver)}{fix}")
    alias, equals, rest = solver.partition("=")
    if equals and not {":", ","} & set(alias):
        if not rest.strip()[:1].isalpha():  # as in `ga population=20`
            raise InputError(f"cannot read the solver {quote(solver)}; write NAME:KEY=VALUE")
        return make_solver(rest).called(alias)
    if _is_users(solver, _SOLVERS):
        return _import_solver(solver)
    typed_name, _, settings = solver.partition(":")
    if "," in typed_name:
        raise InputError(f"{quote(typed_name)} is not one solver; give each its own --solver")
    if own := re.fullmatch(r"([\w.]+:[A-Z]\w*):(.*=.*)", solver.strip()):
        raise InputError(f"the keys of your own solver go in parentheses: {own[1]}({own[2]})")
    name = _known_name("solver", typed_name, _SOLVERS)
    with naming(name):
        return _with_keys(_solver_class(name), parse_settings(settings))


def make_solvers(solvers: Solvers) -> list[Solver]:
    """One solver, several, or a mapping from short names to solvers, as a list."""
    if isinstance(solvers, Mapping):
        return [make_solver(solver).called(alias) for alias, solver in solvers.items()]
    if isinstance(solvers, Solver | str) or not isinstance(solvers, Iterable):
        return [make_solver(solvers)]
    return list(map(make_solver, solvers))


def with_alias(solver: Solver) -> str:
    """The text that gives this solver again, under its short name if it has one."""
    return f"{solver.alias}={solver.text}" if solver.alias else solver.text


def make_problem(problem: Problem | str) -> Problem:
    """The problem that a text describes.

    Args:
        problem: `NAME[:KEY=VALUE,...]`; the import path of a `Problem`; or that of a function,
            with the arguments of `Problem` in parentheses. A `Problem` is returned as it is.

    Returns:
        The problem, with its settings checked.

    Example:
        >>> evomind.make_problem("onemax:length=30").target
        30.0
    """
    first, *others = make_problems(problem)
    if others:
        raise InputError(f"{quote(problem)} is a whole suite; name one problem, as {first.text}")
    return first


def make_problems(problem: Problem | str) -> list[Problem]:
    """The one problem that a text describes, or all those of a suite."""
    if isinstance(problem, Problem):
        return [problem]
    if not isinstance(problem, str):
        raise InputError(f"a problem is a Problem or text such as 'onemax', not {quote(problem)}")
    if _is_users(problem, _PROBLEMS):
        return [_import_problem(problem)]
    typed_name, _, settings = problem.partition(":")
    name = _known_name("problem", typed_name, _PROBLEMS)
    with naming(name):
        family = pkgutil.resolve_name(_PROBLEMS[name])(**parse_settings(settings))
        return list(map(BuiltInProblem, family.members()))


def is_problem(arena: object) -> bool:
    """Whether this stands for a problem, and not a game. A bare `baseball` is the game."""
    if not isinstance(arena, str):
        return isinstance(arena, Problem)
    if ":" in arena and _is_users(arena, _PROBLEMS):
        return not isinstance(import_path("problem", arena)[0], Game)
    return ":" in arena or _spelling(arena) in set(map(_spelling, _PROBLEMS)) - {"baseball"}


def _spelling(name: str) -> str:
    return "".join(name.lower().replace("-", " ").replace("_", " ").split())


def _known_name(kind: str, typed: str, table: Mapping[str, str]) -> str:
    for name in table:
        if _spelling(name) == _spelling(typed):
            return name
    raise unknown(kind, typed, table)


def _is_users(text: str, table: Mapping[str, str]) -> bool:
    """`mine:Climber` is an import path, but `ga:population` only lacks its value."""
    module, _, name = text.partition(":")
    is_ours = _spelling(module) in map(_spelling, table)
    return is_import_path(text) and (not is_ours or name[0].isupper())


def _solver_class(name: str) -> type[Solver]:
    found = pkgutil.resolve_name(_SOLVERS[name])
    if not issubclass(found, Solver):
        from evomind.codebreaker.breeder import as_solver

        found = as_solver(found)
    return found  # type: ignore[no-any-return]


def _with_keys(solver_class: type[Solver], keys: Mapping[str, Any]) -> Solver:
    inner = {key: value for key, value in keys.items() if "." in key}
    solver = solver_class(**{key: value for key, value in keys.items() if key not in inner})
    return solver.with_settings(**inner) if inner else solver


def _import_solver(text: str) -> Solver:
    found, arguments = import_path("solver", text)
    is_class = inspect.isclass(found) and issubclass(found, Solver)
    if not (isinstance(found, Solver) or (is_class and not inspect.isabstract(found))):
        raise InputError(
            f"{quote(text)} is no solver; name an evomind.Algorithm that has evolve(), "
            "or an evomind.Solver that has start()"
        )
    keys = {key: literal(value) for key, value in arguments.items()}
    for key in found.describe().values():
        if key.kind is str and not isinstance(keys.get(key.name, ""), str | None):
            keys[key.name] = arguments[key.name]  # an opener such as 1123 is text
    with naming(path := text.partition("(")[0].strip()):
        if is_class:
            return _with_keys(found, keys)
        solver: Solver = found.found_at(path).with_settings(**keys)
    return solver


def _import_problem(text: str) -> Problem:
    found, arguments = import_path("problem", text)
    path = text.partition("(")[0].strip()
    if isinstance(found, Problem):
        if arguments:
            raise InputError(f"{path} is a whole Problem, and takes no arguments")
        problem = copy.copy(found)
        problem.path = path
        return problem
    known = list(inspect.signature(Problem).parameters)[1:]
    if stranger := next((key for key in arguments if key not in known), None):
        raise unknown("key", stranger, known)
    if not {"length", "space"} & set(arguments):
        raise InputError(f"{path} is no Problem; for a function, write {path}(length=20, values=2)")
    flags = {"true": True, "false": False}
    values: dict[str, Any] = {k: flags.get(v.lower(), literal(v)) for k, v in arguments.items()}
    if "maximize" in arguments:  # it may be a tuple
        values["maximize"] = literal(arguments["maximize"].title())
    with naming(path):
        return Problem(found, **values)


def solve(
    game: Game | str,
    solver: Solver | str = "ga",
    *,
    secret: str | Iterable[int] | None = None,
    seed: int = 0,
    max_turns: int | None = None,
    trace: bool = False,
) -> GameRecord:
    """Play one game.

    Args:
        game: A `Game` or its name.
        solver: A `Solver` or its text.
        secret: The code to break. By default, the first secret of a benchmark with this seed.
        seed: The same seed gives the same game.
        max_turns: A game that takes more guesses is unsolved.
        trace: Whether to keep the convergence curves.

    Returns:
        The turns, and the work that they took.

    Example:
        >>> evomind.solve("4x6", "knuth", secret="3632").guesses
        5
    """
    game, solver, max_turns = as_game(game), make_solver(solver), check_max_turns(max_turns)
    solver.check(game)
    solver.warn(game)
    code = draw_secret(game, seed) if secret is None else game.parse_code(secret)
    rng = solver_rng(seed, Purpose.BENCHMARK, 0)
    with refusing_exit(), own_generators(reached_generators(solver, solver.label)):
        return play_game(game, solver, code, rng, max_turns=max_turns, trace=trace)
