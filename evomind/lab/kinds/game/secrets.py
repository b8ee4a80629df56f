"""Which secrets a benchmark plays: random ones, all of them, or those of a list or a file."""

import hashlib
import itertools
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from evomind.core.arrays import Genes, Integers
from evomind.core.errors import InputError, quote
from evomind.core.parsing import naming
from evomind.core.randomness import Purpose
from evomind.core.textfile import PathLike, read_text
from evomind.games.drawing import draw_secrets
from evomind.games.enumeration import codes_at
from evomind.games.rules import Code, Game
from evomind.lab.kinds.game.secrets_file import (
    MAX_LISTED_SECRETS,
    MAX_SECRETS_BYTES,
    check_secret_count,
    parse_secrets,
)
from evomind.lab.running.plans import MAX_RUNS

DEFAULT_RUNS = 1000

Runs = int | Literal["all"] | None
SecretList = PathLike | Iterable[str | Iterable[int]] | None


@dataclass(frozen=True, eq=False)
class Secrets:
    """The secret of each run."""

    source: Literal["random", "all", "listed"] = "random"
    listed: Genes | None = None

    @classmethod
    def of(cls, game: Game, codes: Iterable[str | Iterable[int]]) -> "Secrets":
        """The given codes, in order."""
        given = list(itertools.islice(codes, MAX_LISTED_SECRETS + 1))
        check_secret_count(len(given))
        return cls._collect(map(game.parse_secret, given))

    @classmethod
    def read(cls, game: Game, path: PathLike) -> "Secrets":
        """The codes in a file: one or more a line, or a table with a column `secret`."""
        text = read_text(path, MAX_SECRETS_BYTES)
        with naming(path):
            return cls._collect(parse_secrets(game, text))

    @classmethod
    def _collect(cls, codes: Iterable[Code]) -> "Secrets":
        genes, count = bytearray(), 0
        for count, code in enumerate(codes, 1):
            check_secret_count(count)
            genes += bytes(code)
        if not count:
            raise InputError("there are no secrets; give at least one")
        return cls("listed", np.frombuffer(genes, np.uint8).reshape(count, -1))

    @property
    def count(self) -> int:
        """How many are listed."""
        return 0 if self.listed is None else len(self.listed)

    @property
    def identity(self) -> str:
        """`random`, `all`, or a digest of the list."""
        if self.listed is None:
            return self.source
        return f"{self.count} listed, {hashlib.sha256(self.listed.data).hexdigest()[:16]}"

    def pick(self, game: Game, seed: int, purpose: Purpose, runs: Integers) -> Genes:
        """The secrets of some runs."""
        if self.listed is not None:
            return self.listed[runs]
        if self.source == "all":
            return codes_at(game, runs)
        return draw_secrets(game, seed, purpose, runs)


def choose_secrets(game: Game, runs: Runs, secrets: SecretList) -> tuple[Secrets, int]:
    """The secrets that a benchmark's `runs` or `secrets` stand for, and their number."""
    if secrets is None and runs == "all":
        if game.size > MAX_RUNS:
            raise InputError(
                f"{game.name} has {game.size:,} codes, and a benchmark plays up to {MAX_RUNS:,}; "
                "give a number of runs"
            )
        return Secrets("all"), game.size
    if secrets is None:
        return Secrets(), DEFAULT_RUNS if runs is None else runs  # type: ignore[return-value]
    if runs is not None:
        raise InputError("give either runs or secrets, not both")
    if isinstance(secrets, str | os.PathLike):
        chosen = Secrets.read(game, secrets)
    elif isinstance(secrets, Iterable):
        chosen = Secrets.of(game, secrets)
    else:
        raise InputError(f"secrets must be a list of codes or a file, not {quote(secrets)}")
    return chosen, chosen.count
