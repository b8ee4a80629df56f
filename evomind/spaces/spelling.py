"""Spaces and codes as text."""

import ast
from typing import Any

from evomind.core.errors import InputError, quote
from evomind.spaces.box import Integers, Reals
from evomind.spaces.mixed import Mixed
from evomind.spaces.permutation import Permutation
from evomind.spaces.space import Space

_SPACES = {kind.__name__.lower(): kind for kind in (Space, Integers, Reals, Permutation, Mixed)}


def as_space(space: Space | str) -> Space:
    """A space, or the one that a text such as `Reals(0, 1, length=30)` spells."""
    try:
        found = (
            _value_of(ast.parse(space.strip(), mode="eval").body) if type(space) is str else space
        )
    except InputError:
        raise
    except (SyntaxError, ValueError, TypeError, LookupError, RecursionError):
        found = None
    if not isinstance(found, Space):
        raise InputError(
            "space must be an Integers, a Reals, a Permutation, a Mixed or a Space, as in "
            f"Reals(0, 1, length=30), not {quote(space)}"
        )
    return found


def write_genes(genes: Any) -> str:
    """A code, in the form that `Space.reported` gives, as a cell of a table."""
    return repr(genes) if isinstance(genes, dict) else " ".join(map(str, genes))


def read_genes(text: str) -> Any:
    """The code in a cell: a tuple, or a dict of named genes."""
    if text.startswith("{"):
        return ast.literal_eval(text)
    return tuple(int(word) if word.lstrip("-").isdigit() else float(word) for word in text.split())


def _value_of(node: ast.expr) -> Any:
    if isinstance(node, ast.Name):
        return {"true": True, "false": False}[node.id]
    if not isinstance(node, ast.Call):
        return ast.literal_eval(node)
    kind: Any = _SPACES[ast.unparse(node.func).lower().removeprefix("evomind.")]
    keywords = {str(keyword.arg): _value_of(keyword.value) for keyword in node.keywords}
    return kind(*map(_value_of, node.args), **keywords)
