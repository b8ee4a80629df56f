"""Reading an experiment file into plans. All of it is checked before anything is played."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from evomind.core.errors import InputError, quote, whole_number
from evomind.core.parsing import naming
from evomind.lab.running.plans import MAX_TASKS, ComparisonPlan, Plan
from evomind.lab.sections import GAME_KEYS, SECTIONS, SHARED_KEYS, Section, as_list, check_keys

FILE_VERSION = 1
MAX_PARTS = 2000

_KEYS = {title: keys for title, (_, keys) in SECTIONS.items()}


def parse_experiment(text: str, folder: Path) -> list[Plan]:
    """The plans of an experiment file that lies in `folder`."""
    plans: list[Plan] = []
    tasks = 0
    for place, title, values in _sections(_parse_toml(text)):
        with naming(place):
            for plan in SECTIONS[title][0](Section(values, folder)):
                plans.append(plan)
                tasks += len(plan.tasks) if isinstance(plan, ComparisonPlan) else 1
                if len(plans) > MAX_PARTS or tasks > MAX_TASKS:
                    raise InputError(
                        f"an experiment holds up to {MAX_PARTS:,} comparisons and studies, with "
                        f"{MAX_TASKS:,} contenders in all; split the file"
                    )
    if not plans:
        raise InputError('there is nothing to run; start with solvers = ["ga", "swaszek"]')
    return plans


def _parse_toml(text: str) -> dict[str, Any]:
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        reason = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
        line = ""
        if place := re.search(r"at line ([0-9]+), column [0-9]+\)$", reason):
            line = text.split("\n")[int(place[1]) - 1]
            reason += f" in {quote(line)}"
        if "\N{NO-BREAK SPACE}" in line:
            reason += "; it holds a no-break space, so type a plain one"
        elif line.lstrip().startswith("```"):
            reason += "; delete the ``` lines"
        elif reason.startswith("Invalid value"):
            reason += '; text needs straight quotes, as in ["ga"]'
        raise InputError(f"this is not valid TOML: {reason}") from None
    if whole_number("version", document.pop("version", FILE_VERSION), 1, 1000) > FILE_VERSION:
        raise InputError(f"this evomind reads files up to version {FILE_VERSION}; upgrade it")
    return document


def _sections(document: Mapping[str, Any]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """The place, title and values of each section. The top is a benchmark if it names solvers."""
    check_keys(document, (*_KEYS["benchmark"], *_KEYS))
    top = {key: value for key, value in document.items() if key not in _KEYS}
    if "solvers" in top or (top and len(top) == len(document)):
        yield "", "benchmark", top
    elif unused := [key for key in ("grid", "secrets") if key in top]:
        raise InputError(f"{unused[0]} at the top needs solvers there too")
    for title in filter(_KEYS.__contains__, document):
        for number, table in enumerate(as_list(title, document[title]), 1):
            place = f"[[{title}]] {number}"
            if not isinstance(table, dict):
                raise InputError(f"{title} must be a table that starts with [[{title}]]")
            with naming(place):
                check_keys(table, ("name", *_KEYS[title]))
            yield place, title, _inherited(top, title, table) | table


def _inherited(top: Mapping[str, Any], title: str, table: Mapping[str, Any]) -> dict[str, Any]:
    """What a section takes over from the top: the shared keys that make sense for it."""
    keys = {*SHARED_KEYS, *GAME_KEYS, "problems", "adjust"} & set(_KEYS[title])
    if title == "selection" and "solvers" not in table:  # it then measures those that play
        keys |= {"solvers", "grid"}
    if "games" in table:
        keys.discard("problems")
    only_problems = "problems" in table and "games" not in table
    if only_problems:
        keys -= set(GAME_KEYS)
    if "secrets" in table or (top.get("runs") == "all" and (title != "benchmark" or only_problems)):
        keys.discard("runs")
    return {key: value for key, value in top.items() if key in keys}
