"""A strategy as a tree of guesses: growing one, and playing every secret against it."""

import functools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from evomind.baselines.board import Board, listed
from evomind.core.arrays import Genes, Integers
from evomind.core.errors import InputError
from evomind.games.feedback.wordle import uses_hints
from evomind.games.rules import Answer, Code, Feedback, Game
from evomind.games.scoring import feedbacks_by_outcome, outcomes_against

MAX_STRATEGY_CODES = 2**20
MAX_STRATEGY_TURNS = 100

_feedbacks = functools.cache(feedbacks_by_outcome)


@dataclass(frozen=True, slots=True)
class Step:
    """A guess, and what follows each feedback other than the win."""

    guess: Code
    replies: Mapping[Answer, "Step"]


@dataclass(frozen=True)
class Strategy:
    """What to guess in every position that can come up on a board."""

    game: Game
    root: Step = field(repr=False)


@dataclass(frozen=True)
class PatternClass:
    """The secrets that repeat their colors in one way, such as `AABC`."""

    pattern: str
    secrets: int
    total_guesses: int
    mean_guesses: float


@dataclass(frozen=True)
class Verification:
    """How a strategy does on every secret of its board. The figures cover those that it finds."""

    game: Game
    valid: bool
    secrets: int
    solved: int
    total_guesses: int
    mean_guesses: float
    max_guesses: int
    worst_secret: str | None  #: the first in `lex` order that takes `max_guesses`
    minmax_average: float  #: the largest mean of a class
    distribution: dict[int, int]  #: secrets by the guesses that they take
    classes: tuple[PatternClass, ...]
    failing_secret: str | None  #: the first in `lex` order that is never guessed
    failure: str | None  #: where the strategy leaves that secret


def strategy_board(game: Game) -> Board:
    """The board of a strategy, unless it is too large to play out."""
    if game.lies:
        raise InputError(f"a whole strategy needs a game without lies, not {game.name}")
    if game.size > MAX_STRATEGY_CODES:
        raise InputError(
            f"{game.name} has {game.size:,} codes; strategies go up to {MAX_STRATEGY_CODES:,}"
        )
    return listed(game, "lex")


def partition(board: Board, possible: Integers, guess: Code) -> Iterator[tuple[Answer, Integers]]:
    """The classes into which `guess` splits some codes, by answer and with the win last."""
    game = board.game
    if game.is_plain:
        bitsets = board.bitsets.take(possible, axis=1)
        outcomes = outcomes_against(guess, bitsets, game.colors, game.whites)
        feedbacks = _feedbacks(game.pegs)
        for outcome in sorted(set(outcomes.tolist()), key=feedbacks.__getitem__):
            yield feedbacks[outcome], possible[outcomes == outcome]
        return
    classes = game.rule.classes(np.array([guess], np.uint8), board.codes[possible])[0]
    parts = [possible[classes == number] for number in np.unique(classes)]
    answered = [(game.rule.score(board.code(part[0]), guess), part) for part in parts]
    yield from sorted(answered, key=lambda pair: (is_win(board, pair[1], guess), pair[0]))


def is_win(board: Board, part: Integers, guess: Code) -> bool:
    """Whether a class holds the guess itself."""
    return len(part) == 1 and guess == board.code(part[0])


def is_legal(game: Game, code: Code, last: tuple[Code, Answer] | None = None) -> bool:
    """Whether a code of the right length may be played after a turn; one from a file need not."""
    if game.hard and last and not uses_hints(np.array([code]), *last)[0]:
        return False  # a legal turn shows all the hints before it again
    if game.lexicon:
        return game.lexicon.rank(code) >= 0
    return max(code) < game.colors and (game.repeats or len(set(code)) == game.pegs)


def branches(
    board: Board, step: Step, possible: Integers
) -> Iterator[tuple[Answer, Step | None, Integers]]:
    """Each feedback that `step` can get and answers, the step after it (None: a win), its codes."""
    game = board.game
    if is_win(board, possible, step.guess):
        yield Feedback(game.pegs, 0), None, possible
    elif is_legal(game, step.guess):
        for answer, part in partition(board, possible, step.guess):
            if is_win(board, part, step.guess):
                yield answer, None, part
            elif (reply := step.replies.get(answer)) and (
                not game.hard or is_legal(game, reply.guess, (step.guess, answer))
            ):
                yield answer, reply, part


def grow_strategy(game: Game, choose: Callable[[Integers, int], Code]) -> Strategy:
    """The tree of a rule that picks a guess from the possible codes' ranks and the turn, from 0."""
    board = strategy_board(game)

    def grow(possible: Integers, turn: int) -> Step:
        guess = choose(possible, turn)
        if is_win(board, possible, guess):
            return Step(guess, {})
        replies = {
            feedback: grow(part, turn + 1)
            for feedback, part in partition(board, possible, guess)
            if not is_win(board, part, guess)
        }
        return Step(guess, replies)

    return Strategy(game, grow(board.secrets, 0))


def repeat_patterns(codes: Genes) -> tuple[list[str], Integers]:
    """The names of the patterns that occur, from `AAAA` to `ABCD`, and each code's pattern."""
    pegs = codes.shape[1]
    repeats = np.zeros(codes.shape, np.uint8)
    for peg in range(pegs):
        repeats += codes == codes[:, [peg]]
    shapes = np.sort(repeats, axis=1).view(f"V{pegs}").ravel()
    _, examples, kinds = np.unique(shapes, return_index=True, return_inverse=True)
    names = [
        "".join(chr(ord("A") + place) * count for place, (_, count) in enumerate(counts))
        for counts in (Counter(code).most_common() for code in codes[examples].tolist())
    ]
    return sorted(names), np.argsort(np.argsort(names))[kinds]


def check_strategy(strategy: Strategy) -> Verification:
    """Play every secret."""
    game, board = strategy.game, strategy_board(strategy.game)
    guesses = np.zeros(len(board.codes), np.int64)
    pending = [(strategy.root, board.secrets, 1)]
    while pending:
        step, possible, turn = pending.pop()
        for _, reply, part in branches(board, step, possible):
            if reply is None:
                guesses[part] = turn
            else:
                pending.append((reply, part, turn + 1))
    solved, total = int(np.count_nonzero(guesses)), int(guesses.sum())
    classes = _classes(board.codes[guesses > 0], guesses[guesses > 0])
    lost = None if solved == game.size else int(board.secrets[guesses[board.secrets].argmin()])
    return Verification(
        game=game,
        valid=lost is None,
        secrets=game.size,
        solved=solved,
        total_guesses=total,
        mean_guesses=total / solved if solved else np.nan,
        max_guesses=int(guesses.max()),
        worst_secret=game.format_code(board.code(int(guesses.argmax()))) if solved else None,
        minmax_average=max((group.mean_guesses for group in classes), default=np.nan),
        distribution=dict(sorted(Counter(guesses[guesses > 0].tolist()).items())),
        classes=classes,
        failing_secret=None if lost is None else game.format_code(board.code(lost)),
        failure=None if lost is None else _dead_end(strategy, board, lost),
    )


def _classes(secrets: Genes, guesses: Integers) -> tuple[PatternClass, ...]:
    names, patterns = repeat_patterns(secrets)
    groups = (guesses[patterns == index] for index in range(len(names)))
    return tuple(
        PatternClass(name, len(group), int(group.sum()), float(group.mean()))
        for name, group in zip(names, groups, strict=True)
    )


def _dead_end(strategy: Strategy, board: Board, secret: int) -> str:
    game, turns = strategy.game, []
    step: Step | None = strategy.root
    last = None
    while step is not None and is_legal(game, step.guess, last):
        [(feedback, _)] = partition(board, np.array([secret]), step.guess)
        turns.append(f"{game.format_code(step.guess)} ({game.format_feedback(feedback)})")
        last, step = (step.guess, feedback), step.replies.get(feedback)
    gap = "no guess" if step is None else f"a guess that {game.name} does not allow"
    return f"{gap} follows {', '.join(turns) or 'the start'}"
