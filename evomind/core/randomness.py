"""Random streams that depend on (seed, purpose, run) alone, for Python and for kernels.

Kernels use SplitMix64 (Steele, Lea and Flood, 2014). Its state is one word in an array, which
is far cheaper to pass than a NumPy `Generator`.
"""

import enum

import numpy as np

from evomind.core.arrays import Genes, Integers, Words
from evomind.core.errors import whole_number
from evomind.core.jit import inline_kernel, kernel, kernel_part, lean_kernel

MAX_SEED = 2**63 - 1

GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = np.uint64(0x94D049BB133111EB)


class Purpose(enum.IntEnum):
    """Why runs are drawn. Different purposes never share draws, whatever the seed."""

    BENCHMARK = 0
    TUNING = 1
    RETEST = 2
    PATH = 3


class Role(enum.IntEnum):
    """The two separate streams of a run."""

    SECRET = 0
    SOLVER = 1


def check_seed(seed: object) -> int:
    """Refuse a seed that no stream can take."""
    return whole_number("seed", seed, 0, MAX_SEED)


def stream_states(seed: int, purpose: Purpose, role: Role, runs: Integers) -> Words:
    """A stream state for each run. A kernel takes run i's as `states[i : i + 1]`."""
    root = np.random.SeedSequence(check_seed(seed), spawn_key=(int(purpose), int(role)))
    return _spread(root.generate_state(1, np.uint64).view(np.uint64), np.array(runs, np.int64))


def solver_rng(seed: int, purpose: Purpose, run: int) -> np.random.Generator:
    """The generator that a solver gets for one run."""
    key = (int(purpose), int(Role.SOLVER), int(run))
    return np.random.default_rng(np.random.SeedSequence(check_seed(seed), spawn_key=key))


def draw_codes(
    length: int, values: int, repeats: bool, seed: int, purpose: Purpose, runs: Integers
) -> Genes:
    """The uniformly random hidden code of each run."""
    states = stream_states(seed, purpose, Role.SECRET, runs)
    codes = np.empty((len(states), length), np.uint8)
    _draw_one_each(codes, values, repeats, states)
    return codes


@inline_kernel
def mix(word: np.uint64) -> np.uint64:
    """Scramble a word, one to one."""
    word = (word ^ word >> np.uint64(30)) * _FIRST_MULTIPLIER
    word = (word ^ word >> np.uint64(27)) * _SECOND_MULTIPLIER
    return word ^ word >> np.uint64(31)


@inline_kernel
def random_word(state: Words) -> np.uint64:
    """64 random bits."""
    state[0] += GOLDEN_GAMMA
    return mix(state[0])


@kernel_part
def scale_word(word: np.uint64, bound: int) -> np.uint64:
    """A random word as a whole number below `bound`."""
    return (word >> np.uint64(32)) * np.uint64(bound) >> np.uint64(32)


@inline_kernel
def random_below(state: Words, bound: int) -> int:
    """A whole number from 0 to `bound - 1`; the bias is under `bound` / 2**32."""
    return np.int64(scale_word(random_word(state), bound))  # type: ignore[return-value]


@inline_kernel
def random_share(state: Words) -> float:
    """A number in [0, 1)."""
    return float(np.int64(random_word(state) >> np.uint64(11))) * 2.0**-53


@lean_kernel
def randomize_code(genes: Genes, row: int, colors: int, repeats: bool, state: Words) -> None:
    """Overwrite a row with a uniformly random legal code."""
    for peg in range(genes.shape[1]):
        color = random_below(state, colors)
        while not repeats and occurs_before(genes, row, peg, color):
            color = random_below(state, colors)
        genes[row, peg] = color


@inline_kernel
def occurs_before(genes: Genes, row: int, place: int, value: int) -> bool:
    """Whether a row holds `value` to the left of `place`."""
    copies = 0
    for earlier in range(place):
        copies += int(genes[row, earlier] == value)
    return copies > 0


@kernel
def _spread(root: Words, runs: Integers) -> Words:
    states = np.empty(len(runs), np.uint64)
    for index in range(len(runs)):
        states[index] = mix(root[0] + np.uint64(runs[index]) * GOLDEN_GAMMA)
    return states


@lean_kernel
def _draw_one_each(genes: Genes, colors: int, repeats: bool, states: Words) -> None:
    for row in range(len(genes)):
        randomize_code(genes, row, colors, repeats, states[row : row + 1])
