"""Whether a command asks for the run that a folder holds, as far as their settings tell.

Every task's description carries the stamp of the evomind that wrote it. Another evomind may have
further keys or take other digests, so those are left for the replay to judge.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from evomind.core.errors import quote
from evomind.core.fingerprint import DIGEST
from evomind.core.software import stamp

_RANGE_KEYS = ("low", "high", "step", "log")


def difference(kept: Any, wanted: Any) -> str | None:
    """The first way in which `wanted` is another run than `kept`, in words. Both are JSON."""
    wanted = json.loads(json.dumps(wanted))
    return None if kept == wanted else next(_differences("it", kept, wanted), None)


def bring_up_to_date(identity: Any) -> None:
    """Rewrite what an earlier release kept. Up to 0.2.0, Fallout was a kind of its own."""
    for part in identity.get("parts", ()):
        for task in part["contenders"] if part.get("kind") == "fallout" else ():
            old, part["kind"] = task["settings"], "game"
            task["settings"] = {
                **{"game": "fallout", "secrets": "terminals", "size": old["entries"]},
                **{"length": old["length"], "list": old["dictionary_sha256"]},
                **{"max_turns": old["tries"], "solver": {}},
            }


def stamps_in(kept: Any) -> Iterator[Mapping[str, str]]:
    """The stamp of each task in an identity. It is empty for a task of 0.2.0 or before."""
    if _is_task(kept):
        yield kept.get("stamp", {})
    elif isinstance(kept, dict | list):
        for part in kept.values() if isinstance(kept, dict) else kept:
            yield from stamps_in(part)


def _differences(
    name: str, kept: Any, wanted: Any, *, all_keys: bool = True, digests: bool = True
) -> Iterator[str]:
    if _is_task(kept) and _is_task(wanted):
        kept, wanted = dict(kept), dict(wanted)
        then, now = kept.pop("stamp", {}), wanted.pop("stamp", stamp())
        all_keys, digests = then == now, then.get("digests") == now["digests"]
    how = {"all_keys": all_keys, "digests": digests}
    if isinstance(kept, dict) and isinstance(wanted, dict):
        for key in {**kept, **wanted}:
            if all_keys or (key in kept and key in wanted):
                inner = f"{key} of {name}" if key in _RANGE_KEYS else key
                yield from _differences(inner, kept.get(key), wanted.get(key), **how)
    elif isinstance(kept, list) and isinstance(wanted, list) and isinstance([*kept, 0][0], dict):
        if len(kept) != len(wanted):
            yield f"the number of {name} was {len(kept)}, not {len(wanted)}"
        for old, new in zip(kept, wanted, strict=False):
            yield from _differences(name, old, new, **how)
    elif kept == wanted or (not all_keys and isinstance(kept, dict) != isinstance(wanted, dict)):
        return
    elif DIGEST.search(str(kept)) and DIGEST.sub("", str(kept)) == DIGEST.sub("", str(wanted)):
        if digests:
            yield f"{quote(DIGEST.sub('', str(wanted)))} has been edited, or a value that it uses"
    else:
        yield f"{name} was {quote(kept)}, not {quote(wanted)}"


def _is_task(value: object) -> bool:
    return isinstance(value, dict) and "label" in value and "settings" in value
