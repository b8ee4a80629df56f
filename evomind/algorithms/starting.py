"""The codes that a user gives a search to start from."""

import ast
import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from evomind.core.arrays import Genes
from evomind.core.errors import InputError, quote
from evomind.core.fingerprint import stable_repr
from evomind.core.parsing import naming
from evomind.core.textfile import read_text
from evomind.spaces.space import Space
from evomind.spaces.spelling import read_genes

MAX_BYTES = 50_000_000


class StartingCodes(str):
    """It is the text that labels show: a file's path, or else the number and a digest of them."""

    codes: dict[str, Any]  #: by where each stands, in words
    digest: str
    is_file: bool

    def within(self, space: Space) -> Genes:
        """The codes, checked."""
        rows = []
        for place, code in self.codes.items():
            with naming(f"start_from: {place}"):
                rows.append(space.checked([code]))
        return np.concatenate(rows)


def read_starting_codes(given: Any) -> StartingCodes:
    """One code, several, or the path of a file that has one on each line."""
    if isinstance(given, StartingCodes):
        return given
    is_file = isinstance(given, str | os.PathLike)
    codes = _read_file(os.fspath(given)) if is_file else _numbered(given)
    if not codes:
        raise InputError(f"start_from takes one or more codes, and {quote(given)} holds none")
    digest = hashlib.sha256(stable_repr([*codes.values()]).encode()).hexdigest()[:8]
    starting = StartingCodes(os.fspath(given) if is_file else f"{len(codes)}#{digest}")
    starting.codes, starting.digest, starting.is_file = codes, digest, is_file
    return starting


def _numbered(given: Any) -> dict[str, Any]:
    codes = list(given) if isinstance(given, Iterable) and not isinstance(given, Mapping) else []
    if isinstance(given, Mapping) or (codes and not isinstance(codes[0], Iterable)):
        codes = [codes or given]
    return {
        f"code {number}": dict(code)
        if isinstance(code, Mapping)
        else np.array(code, object).tolist()
        for number, code in enumerate(codes, 1)
    }


def _read_file(path: str) -> dict[str, Any]:
    codes = {}
    for number, line in enumerate(map(str.strip, read_text(path, MAX_BYTES).split("\n")), 1):
        if line.strip(",;") and not line.startswith("#"):
            try:
                codes[f"{path}, line {number}"] = _read_code(line)
            except (ValueError, SyntaxError, TypeError):
                raise InputError(
                    f"{path}, line {number}: {quote(line)} is no code; write numbers with spaces "
                    "or commas between them, or a dict"
                ) from None
    return codes


def _read_code(line: str) -> Any:
    if line.startswith("{"):
        return dict(ast.literal_eval(line))
    # Beside another separator, a comma with no space after it may be a decimal one.
    if re.search(r"\d,\d", line) and re.search(r";|[^,]\s", line):
        raise ValueError
    return list(read_genes(re.sub(r"[,;]", " ", line.strip("[]()"))))
