"""A replay as one page that needs no server and no network."""

import base64
import math
from typing import Any

import jinja2
import numpy as np

from evomind.reporting.replay.recording import Frame, Scene


def as_page(scene: Scene) -> str:
    """The page. Users' text reaches it as escaped JSON, and is only ever shown as text."""
    places = {id(frame): place for place, frame in enumerate(scene.frames)}
    data = {
        **{name: getattr(scene, name) for name in ("ending", "measure", "maximize", "palette")},
        "symbols": list(scene.symbols),
        "turns": list(scene.turns),
        "towns": _rounded(scene.towns),
        "frames": list(map(_frame, scene.frames)),
        "steps": [(played, places.get(id(frame), -1)) for played, frame in scene.steps],
    }
    pages = jinja2.Environment(loader=jinja2.PackageLoader(__package__, ""), autoescape=True)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return pages.get_template("page.html.jinja").render(title=scene.title, data=data)


def _frame(frame: Frame) -> dict[str, Any]:
    arrays = {
        "genes": base64.b64encode(frame.genes.tobytes()).decode(),
        "tour": frame.tour.tolist(),
    }
    numbers = {
        name: _rounded(getattr(frame, name)) for name in ("best", "mean", "fitness", "objectives")
    }
    return frame._asdict() | arrays | numbers | {"elites": frame.elites.astype(int).tolist()}


def _rounded(values: Any) -> Any:
    """To six digits, with null for what JSON cannot hold."""
    if isinstance(values, np.ndarray | list):
        return list(map(_rounded, values))
    return float(f"{values:.6g}") if math.isfinite(values) else None
