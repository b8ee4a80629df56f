"""The compiled problems against ioh's, and the time of P3.

python experiments/suites_speed.py
"""

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np

import evomind

ROUNDS, BUDGET = 5, 200_000


def rate(problem: str, solver: str, budget: int) -> float:
    """Evaluations per CPU second, toward a target that no run reaches."""
    start = time.process_time()
    evomind.benchmark(f"{problem},target=1e9", f"{solver}:budget={budget}", runs=1, trace=0)
    return budget / (time.process_time() - start)


def random_formula(path: Path, variables: int = 100, clauses: int = 427) -> Path:
    """3-SAT, at the ratio where it is hardest."""
    rng = np.random.default_rng(0)
    lines = [f"p cnf {variables} {clauses}"]
    for _ in range(clauses):
        literals = (rng.choice(variables, 3, replace=False) + 1) * rng.choice([-1, 1], 3)
        lines.append(" ".join(map(str, [*literals, 0])))
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def compare_problems(formula: Path) -> None:
    """Where ioh lacks the function, its cheapest one, OneMax, stands in."""
    pairs = {
        "ising:length=100": "ioh:function=19",
        "nk:length=100,k=1,neighbors=random": "ioh:function=25",
        "nk:length=100": "ioh:function=25",
        "jump:length=100": "ioh:function=1",
        "hiff:length=128": "ioh:function=1,length=128",
        f"maxsat:file={formula}": "ioh:function=1",
    }
    for solver in ("rls", "ga"):
        for ours, theirs in pairs.items():
            rounds = [
                (rate(ours, solver, 10 * BUDGET), rate(theirs, solver, BUDGET))
                for _ in range(ROUNDS)
            ]
            speed = statistics.median(one for one, _ in rounds)
            ratio = statistics.median(one / other for one, other in rounds)
            print(f"{solver:4} {ours[:34]:35} {speed / 1e6:5.1f} M/s, {ratio:4.1f} times {theirs}")


def time_p3() -> None:
    """The mean of 50 runs."""
    for problem in ("trap:length=100,block=5", "trap:length=400,block=5", "hiff:length=256"):
        evomind.benchmark(problem, "p3", runs=1)
        start = time.process_time()
        evomind.benchmark(problem, "p3", runs=50, trace=0)
        print(f"p3   {problem:35} {(time.process_time() - start) * 20:.1f} ms a run")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        compare_problems(random_formula(Path(folder) / "random.cnf"))
    time_p3()
