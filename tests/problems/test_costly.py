import math
import os
import random
import time

import numpy as np
import pytest

import evomind
from evomind import InputError, Problem, benchmark
from evomind.problems import costly

GA = "ga:population=10,budget=240"


@pytest.fixture
def slow(monkeypatch):
    """Decides whether every function counts as slow, or none."""
    return lambda flag: monkeypatch.setattr(costly, "SLOW_SECONDS", -1 if flag else math.inf)


def outcome(result):
    columns = result.series.columns()
    kept = {
        name: [np.asarray(cell).tolist() for cell in columns[name]]
        for name in columns
        if name not in ("seconds", "cache_hits")
    }
    return kept, {name: curve.tolist() for name, curve in result.series.traces().items()}


@pytest.mark.parametrize(("noisy", "checks"), [(False, 0), (None, 14)])
def test_a_slow_function_meets_each_code_once(noisy, checks):
    calls = []

    def sleepy(code):
        time.sleep(0.001)
        calls.append(tuple(code))
        return sum(code)

    results = benchmark(Problem(sleepy, 6, noisy=noisy), GA, runs=1)
    assert len(calls) == len(set(calls)) + checks
    assert results[0].mean_evaluations == 240
    assert len(calls) == 240 + results[0].mean_rechecks - results[0].mean_cache_hits
    assert "cache hits" in str(results)


def test_a_function_that_turns_slow_is_spared_from_then_on():
    calls = []

    def tiring(code):
        calls.append(code)
        if len(calls) > 8:
            time.sleep(0.001)
        return sum(code)

    assert benchmark(Problem(tiring, 5), GA, runs=1)[0].mean_cache_hits > 100


def repairing(code):
    code[0] = 1
    return sum(code)


def self_seeding(code):
    np.random.seed(sum(code))
    return np.random.random()


_own = np.random.default_rng(1)

FUNCTIONS = {
    "plain": (Problem(sum, 7), True),
    "target": (Problem(sum, 12, target=0), True),
    "repair": (Problem(repairing, 7), True),
    "constraints": (Problem(sum, 7, constraints=lambda code: 3 - sum(code)), True),
    "objectives": (Problem(lambda code: (sum(code), -code[0]), 7, objectives=2), True),
    "seeds itself": (Problem(self_seeding, 7), True),
    "noise": (Problem(lambda code: sum(code) + random.random(), 7), False),
    "own noise": (Problem(lambda code: sum(code) + _own.random(), 7), False),
    "rare noise": (Problem(lambda code: sum(code) - (np.random.random() < 0.02), 7), False),
    "said to be noisy": (Problem(sum, 7, noisy=True), False),
    "noise near the best": (Problem(lambda code: sum(code) or random.random(), 7), None),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_memory_changes_no_result(name, slow):
    (problem, is_spared), results = FUNCTIONS[name], []
    for flag in (False, True):
        slow(flag)
        results += benchmark(problem, GA.replace("ga", "nsga-ii"), runs=3)
    assert outcome(results[0]) == outcome(results[1])
    assert results[0].mean_cache_hits == 0
    assert is_spared in (None, results[1].mean_cache_hits > 0)


def test_noise_from_elsewhere_is_noticed(slow):
    slow(True)
    (result,) = benchmark(Problem(lambda code: sum(code) + os.urandom(1)[0], 4), GA, runs=1)
    assert (result.noisy, result.mean_cache_hits) == (True, 0)


@evomind.compiled
def laborious(code):
    total = 0.0
    for step in range(20_000):
        total += math.sin(step + code[step % len(code)])
    return total


def test_a_slow_compiled_function_is_spared_too(slow, monkeypatch):
    results = []
    for flag in (False, True):
        slow(flag)
        monkeypatch.setattr("evomind.problems.optimize.SLOW_SECONDS", costly.SLOW_SECONDS)
        results += benchmark(Problem(laborious, 5), GA, runs=1)
    assert outcome(results[0]) == outcome(results[1])
    assert results[1].mean_cache_hits > 150


@pytest.mark.slow
@pytest.mark.parametrize("noise", [0, 1])
def test_one_run_shares_its_calls_among_the_jobs(noise, tmp_path):
    def sleepy(code):
        time.sleep(0.01)
        (tmp_path / str(os.getpid())).touch()
        return sum(code) + (noise and np.random.random() + random.random())

    problem, solver = Problem(sleepy, 24, target=2.2), "ga:population=20,budget=400"
    (alone,), (shared,) = (benchmark(problem, solver, runs=1, jobs=jobs) for jobs in (1, 2))
    assert outcome(alone) == outcome(shared)
    assert len(list(tmp_path.iterdir())) > 1


@pytest.mark.slow
def test_an_error_in_a_worker_reads_as_it_does_here():
    def failing(code):
        time.sleep(0.02)
        return 1 / (sum(code) > 6) * sum(code)

    with pytest.raises(InputError, match=r"failing.*raised ZeroDivisionError"):
        benchmark(Problem(failing, 30), "ga:population=20", runs=1, jobs=2)
