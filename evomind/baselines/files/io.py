"""Reading, writing and verifying strategy files."""

import os
import re
from pathlib import Path

from evomind.baselines.files.game_list import game_lines, parse_games
from evomind.baselines.files.punch_card import find_header, parse_punch_card, punch_card_lines
from evomind.baselines.files.spelling import DIGITS, Speller
from evomind.baselines.files.yaml_tree import parse_yaml, yaml_lines
from evomind.baselines.strategy import (
    MAX_STRATEGY_TURNS,
    Step,
    Strategy,
    Verification,
    check_strategy,
)
from evomind.core.errors import InputError, quote
from evomind.core.saving import save_file
from evomind.core.textfile import PathLike, read_text
from evomind.games.rules import Game, as_game

MAX_STRATEGY_BYTES = 128 * 2**20
_FENCE = re.compile("^```.*", re.MULTILINE)
_CODES_PER_STRAY = 100  # any board's last color, and its repeats, are in over 3% of its codes


def read_strategy(path: PathLike, *, game: Game | str | None = None) -> Strategy:
    """Read a punch-card or YAML file. Its content decides which of the two it is.

    Args:
        path: The file.
        game: The board. By default it is the smallest that holds the file's codes, with the
            file's symbols, and it tells blacks only if no feedback in the file has a white.
            Any game but Mastermind must be named, and its file lists each secret's guesses.

    Returns:
        The strategy as the file has it. `verify_strategy` tells whether it finds every secret.

    Example:
        >>> import evomind
        >>> evomind.write_strategy(evomind.build_strategy("3x4", "knuth"), "knuth.txt")
        >>> evomind.read_strategy("knuth.txt").game.name
        '3x4'
    """
    text = read_text(path, MAX_STRATEGY_BYTES)
    game = None if game is None else as_game(game)
    try:
        return parse_strategy(text, game)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse_strategy(text: str, game: Game | None = None) -> Strategy:
    """The strategy that a file's text describes."""
    text = _FENCE.sub("", text.replace("\xa0", " "))  # as pasted from a web page
    if not text.strip():
        raise InputError("the file is empty")
    if game is not None and not game.is_plain:
        return Strategy(game, parse_games(text, game))
    speller, header = Speller(), find_header(text)
    root = parse_yaml(text, speller) if header is None else parse_punch_card(text, header, speller)
    if game is not None and game.pegs != speller.pegs:
        raise InputError(f"its codes have {speller.pegs} pegs, but {game.name} has {game.pegs}")
    if game is not None and speller.whites and not game.whites and game.size > 1:
        raise InputError(f"it has feedback with whites, which {game.name} does not tell")
    return Strategy(game or _infer_game(speller), root)


def _infer_game(speller: Speller) -> Game:
    """The smallest board that holds the codes. A few typing errors do not make it a larger one."""
    pegs, codes = speller.pegs, speller.codes
    strays = len(codes) // _CODES_PER_STRAY
    colors = 1 + sorted(map(max, codes))[-1 - strays]
    repeats = sum(len(set(code)) < pegs for code in codes) > strays
    return Game(
        pegs,
        colors,
        repeats=repeats or not 1 < pegs <= colors,
        whites=speller.whites or 1 in (pegs, colors),  # where no white can occur, none is missed
        symbols=list(DIGITS[:colors]),
    )


def write_strategy(strategy: Strategy, path: PathLike) -> None:
    """Save a strategy. If that fails, a file that was already there stays as it was.

    Args:
        strategy: From `build_strategy`, `read_strategy` or `find_optimal(...).strategy`.
        path: The file, in a folder that exists. A name that ends in `.yml` or `.yaml` is written
            as YAML, and any other as a punch card. Other games than Mastermind get a line of
            guesses for each secret.

    Example:
        >>> import evomind
        >>> evomind.write_strategy(evomind.build_strategy("3x4", "entropy"), "entropy.yml")
    """
    if not isinstance(strategy, Strategy):
        raise InputError(f"write_strategy takes a Strategy, not {quote(strategy)}")
    target = check_destination(path, strategy.game)
    if _outlasts(strategy.root, MAX_STRATEGY_TURNS):
        raise InputError(
            f"cannot save {target}: a strategy file holds up to {MAX_STRATEGY_TURNS} turns, "
            "and this strategy takes more"
        )
    lines = yaml_lines if _is_yaml(target) else punch_card_lines
    save_file(target, "\n".join((lines if strategy.game.is_plain else game_lines)(strategy)) + "\n")


def _is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yml", ".yaml")


def _outlasts(root: Step, turns: int) -> bool:
    steps = {id(root): root}  # the rows of a punch card may share a step
    for _ in range(turns):
        steps = {id(reply): reply for step in steps.values() for reply in step.replies.values()}
    return bool(steps)


def check_destination(path: PathLike, game: Game) -> Path:
    """Refuse a place where no file can be saved; call this before the work, too."""
    target = Path(path).expanduser()
    if _is_yaml(target) and not game.is_plain:
        raise InputError(f"a strategy for {game.name} is saved as plain text; name a .txt file")
    if target.is_dir():
        raise InputError(f"{target} is a folder; name a file, such as {target / 'strategy.txt'}")
    if not target.parent.is_dir():
        raise InputError(f"cannot save {target}: there is no folder {target.parent}")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise InputError(f"cannot save {target}: it may not be written to; choose another place")
    return target


def verify_strategy(
    strategy: Strategy | PathLike, *, game: Game | str | None = None
) -> Verification:
    """Play every secret of the board against a strategy.

    Args:
        strategy: A strategy, or the path of a punch-card or YAML file.
        game: The board. By default it is the strategy's own, or follows from the file.

    Returns:
        The total, the worst case and the distribution of guesses. If a secret is never found,
        `valid` is False, and `failing_secret` and `failure` say which one and why.

    Example:
        >>> import evomind
        >>> played = evomind.verify_strategy(evomind.build_strategy("2x3", "knuth"))
        >>> played.valid, played.secrets
        (True, 9)
    """
    if not isinstance(strategy, Strategy):
        strategy = read_strategy(strategy, game=game)
    elif game is not None and as_game(game).board != strategy.game.board:
        raise InputError(f"the strategy is for {strategy.game.name}, not {as_game(game).name}")
    return check_strategy(strategy)
