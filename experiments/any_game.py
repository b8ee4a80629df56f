"""Evolution beyond small Mastermind: figures and a picture for the manual.

python experiments/any_game.py large|algorithms|lies|picture [--scale N]
python experiments/any_game.py words --answers FILE --allowed FILE

Games are kept in runs/, so `picture` reuses those of `large`. No preset was tuned on this seed.
"""

import argparse
import resource
import time
from pathlib import Path

from draw_plots import PLOTS, save

import evomind
from evomind.reporting.plots.picture import on_figure

SEED = 2028
STRONG = "ga:preset=strong"
#: The games to play on each board.
LARGE = {"20x20": 30, "50x10": 6, "100x2-blacks": 12, "32x32-blacks": 16, "100x20": 4}
SMALL = {"4x6": 30, "8x8": 20, "12x12": 6}
ALGORITHMS = (
    "ga",
    "annealing",
    "annealing:walkers=1,temperature=0.4..0.15",
    "mu-plus-lambda",
    "one-plus-one",
    "umda",
    "random-search",
)


def folder_of(game: str, solver: str) -> Path:
    return Path("runs", "any-game", f"{game} {solver}".replace(":", " "))


def play(game: evomind.Game | str, solver: str, runs: int, **options: object) -> evomind.Result:
    name = game if isinstance(game, str) else game.name
    folder = folder_of(name, solver)
    is_new, started = not folder.exists(), time.process_time()
    (result,) = evomind.benchmark(
        game, solver, runs=runs, seed=SEED, trace=0, out=folder, jobs=1, **options
    )
    seconds = f"{(time.process_time() - started) / runs:.2f} CPU s a game" if is_new else "kept"
    mean, (low, high) = result.mean_guesses, result.ci95
    if result.adjusted_guesses:
        mean, (low, high) = result.adjusted_guesses, result.adjusted_ci95
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(
        f"{name} {solver}: {mean:.3f} ± {(high - low) / 2:.3f} guesses, "
        f"{result.solved} of {runs} solved, {seconds}, {megabytes} MB so far",
        flush=True,
    )
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("part", choices=["large", "algorithms", "lies", "words", "picture"])
    parser.add_argument("--scale", type=int, default=1, help="play so many times the games")
    parser.add_argument("--answers")
    parser.add_argument("--allowed")
    options = parser.parse_args()
    scale = options.scale
    # So that no timing includes compiling.
    for game in ("30x3", "3x3-1lie", "4x4") if options.part != "picture" else ():
        evomind.solve(game, f"{STRONG},budget=2000,limit=2000")
    if options.part == "large":
        for board, runs in LARGE.items():
            play(board, STRONG, runs * scale)
        for board in LARGE:
            play(board, "ga", scale)
    elif options.part == "algorithms":
        for solver in ALGORITHMS:
            keys = f"{',' if ':' in solver else ':'}budget=10000,limit=50000"
            play("20x20", solver + keys, 4 * scale, max_turns=60)
    elif options.part == "lies":
        play("4x6-1lie", STRONG, 2000 * scale)
        play("8x12-2lies", STRONG, 10 * scale)
    elif options.part == "words":
        for name in ("wordle", "wordle-hard"):
            game = evomind.Game.parse(name, answers=options.answers, allowed=options.allowed)
            play(game, STRONG, 300 * scale)
    else:
        boards = {board: runs for board, runs in (SMALL | LARGE).items() if "blacks" not in board}
        results = [
            evomind.load(kept)[0]
            if (kept := folder_of(board, STRONG)).exists()
            else play(board, STRONG, runs * scale)
            for board, runs in boards.items()
        ]
        save(on_figure(evomind.plot_scaling, results), PLOTS / "large-boards.png")


if __name__ == "__main__":
    main()
