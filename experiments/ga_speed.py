"""The GA's speed as ratios to its peers, with start-up times and memory. One core.

    python experiments/ga_speed.py                          # all parts
    python experiments/ga_speed.py rates --evosax PYTHON    # an interpreter that has evosax
    python experiments/ga_speed.py start --against FOLDER   # a folder with another evomind/

The parts are start, memory, rates and strong. All but the last count CPU time.
"""

import argparse
import contextlib
import io
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, median
from unittest import mock

import numpy as np
import yardstick
from deap import tools

import evomind
from evomind.algorithms.evolution import interpreted
from evomind.core.randomness import Purpose, solver_rng
from evomind.games.drawing import draw_secrets
from evomind.games.referee import play_game

#: Games in each round, by board.
STRONG_GAMES = {
    **dict.fromkeys(["4x6", "4x8", "bulls-and-cows", "5x8", "5x9"], 60),
    **dict.fromkeys(["6x9", "6x10", "7x10", "8x12", "10x6"], 15),
    **dict.fromkeys(["12x12", "16x6"], 3),
}
EVOSAX_PEER = Path(__file__).with_name("evosax_peer.py")

#: Does one round's work, given the round's number, and tells its evaluations and CPU seconds.
Contender = Callable[[int], tuple[float, float]]


def play_yardstick(runs: int, seed: int) -> dict[str, float]:
    """The yardstick's own summary of some games on 5x8."""
    arguments = ["yardstick", "--runs", str(runs), "--seed", str(seed)]
    with mock.patch("sys.argv", arguments), contextlib.redirect_stdout(io.StringIO()) as output:
        yardstick.main()
    return json.loads(output.getvalue())


def timed(work: Callable[[], float]) -> tuple[float, float]:
    started = time.process_time()
    return work(), time.process_time() - started


def yardstick_games(round_: int, games: int = 3) -> tuple[float, float]:
    return timed(lambda: games * play_yardstick(games, round_)["mean_evaluations"])


def whole_games(solver: evomind.Solver, games: int, *, compiled: bool = True) -> Contender:
    """Games of 5x8, from setting up the player to the record, like the yardstick's."""
    game = evomind.Game(5, 8)

    def play(round_: int, games: int = games) -> tuple[float, float]:
        runs = np.arange(round_ * games, (round_ + 1) * games)
        secrets = map(tuple, draw_secrets(game, 0, Purpose.BENCHMARK, runs).tolist())
        rngs = [solver_rng(0, Purpose.BENCHMARK, run) for run in runs]
        pairs = zip(secrets, rngs, strict=True)
        with contextlib.nullcontext() if compiled else interpreted():
            return timed(lambda: sum(play_game(game, solver, *pair).evaluations for pair in pairs))

    play(0, games=3)  # loads the kernels
    return play


def compare(contenders: dict[str, Contender], rounds: int) -> dict[str, float]:
    """Print each one's evaluations a second and their ratio to the first's, and give the rates."""
    totals = {name: np.zeros(2) for name in contenders}
    for round_ in range(rounds):
        for name, contender in contenders.items():
            totals[name] += contender(round_)
    rates = {name: evaluations / seconds for name, (evaluations, seconds) in totals.items()}
    for name, rate in rates.items():
        print(
            f"{name}: {rate:,.0f} evaluations a second, {rate / next(iter(rates.values())):,.0f}x"
        )
    return rates


def compare_rates(options: argparse.Namespace) -> None:
    usual, small, stock = (
        evomind.GeneticSolver(population=n, candidates=60) for n in (150, 20, 150)
    )
    stock.toolbox.register("mate", tools.cxTwoPoint)
    contenders = {
        "yardstick": yardstick_games,
        usual.label: whole_games(usual, 400),
        small.label: whole_games(small, 400),
        f"{usual.label}, interpreted": whole_games(usual, 50, compiled=False),
        stock.label: whole_games(stock, 8),
    }
    if options.evosax:
        contenders["evosax"] = lambda _: evosax_generations(options.evosax)
    rates = compare(contenders, options.rounds)
    if options.evosax:
        print(f"{usual.label}: {rates[usual.label] / rates['evosax']:.1f}x evosax")


def evosax_generations(python: str) -> tuple[float, float]:
    summary = json.loads(subprocess.check_output([python, EVOSAX_PEER]))
    return summary["evaluations"], summary["seconds"]


def time_strong_preset(options: argparse.Namespace) -> None:
    rounds = []
    for round_ in range(options.rounds):
        seconds = {"yardstick": play_yardstick(6, round_)["mean_seconds"]}
        for board, games in STRONG_GAMES.items():
            [result] = evomind.benchmark(
                board, "ga:preset=strong", runs=games, seed=round_, trace=0
            )
            seconds[board] = result.mean_seconds
        rounds.append(seconds)
    means = {name: fmean(seconds[name] for seconds in rounds) for name in rounds[0]}
    for name, mean in means.items():
        print(
            f"{name}: {1000 * mean:.1f} ms a game, {mean / means['yardstick']:.4f} yardstick games"
        )


def run_command(arguments: str, cache: str, package: Path | None = None) -> tuple[float, float]:
    """A command's CPU seconds, and its peak memory in MB."""
    variables = {"NUMBA_CACHE_DIR": cache} | ({"PYTHONPATH": str(package)} if package else {})
    process = subprocess.Popen(
        [sys.executable, "-m", "evomind", *arguments.split()],
        cwd=cache,
        env=os.environ | variables,
        stdout=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"evomind {arguments} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def time_start(options: argparse.Namespace) -> None:
    packages = {"": None} | ({f"{options.against}: ": options.against} if options.against else {})
    commands = {"first solve": "solve", "later solve": "solve", "--help": "--help"}
    commands |= {"first bench": "bench --jobs 1 --runs 20", "first hint": "hint 1122=1,0"}
    seconds = defaultdict(list)
    for _ in range(options.rounds):
        with tempfile.TemporaryDirectory() as caches:
            for title, command in commands.items():
                cache = Path(caches, command.split()[0].strip("-"))
                cache.mkdir(exist_ok=True)
                for name, package in packages.items():
                    seconds[name + title].append(run_command(command, str(cache), package)[0])
    for title, rounds in seconds.items():
        print(f"{title}: {median(rounds):.2f} s ({min(rounds):.2f} to {max(rounds):.2f})")


def measure_memory(_: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as cache:
        for arguments in (
            "--game 8x12 --solver ga --runs 200",
            "--game 12x12 --solver ga:preset=strong --runs 5",
            "--game 16x6 --solver ga:preset=strong --runs 5",
        ):
            _, peak = run_command(f"bench --jobs 1 {arguments}", cache)
            print(f"bench {arguments}: {peak:.0f} MB at the peak")


#: Commands come first, since a child's peak memory starts from this process's.
PARTS = {
    "start": time_start,
    "memory": measure_memory,
    "rates": compare_rates,
    "strong": time_strong_preset,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(PARTS))
    parser.add_argument("--rounds", type=int, default=5, help="in each, all contenders take a turn")
    parser.add_argument("--evosax", metavar="PYTHON")
    parser.add_argument("--against", metavar="FOLDER", type=lambda path: Path(path).resolve())
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}; choose among {', '.join(PARTS)}")
    for name, part in PARTS.items():
        if name in options.parts:
            part(options)


if __name__ == "__main__":
    main()
