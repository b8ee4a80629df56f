"""A replay as a GIF: the board, tour or front beside the population, and the curve."""

import functools
import io
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import font_manager
from PIL import Image, ImageColor, ImageDraw, ImageFont

from evomind.reporting.replay.recording import Frame, Scene
from evomind.reporting.thinning import evenly_spaced

_WIDTH, _HEIGHT, _MIDDLE, _TOP = 800, 480, 400, 86
_ROW, _ROWS, _BOARD_ROW, _BOARD_ROWS = 19, 20, 26, 7
_MOST_PICTURES = 70
_INK, _FAINT, _BEST, _MEAN, _FITS = "#1a1a1a", "#999999", "#0072b2", "#d55e00", "#009e73"

Step = tuple[int, Frame | None]


def as_gif(scene: Scene) -> bytes:
    """The animation. It rests on each guess, and on the end."""
    groups = [list(group) for _, group in itertools.groupby(scene.steps, _turn_of)]
    most = max(2, _MOST_PICTURES // len(groups))
    # Most happens early, so later generations are skipped more.
    steps = [
        group[place]
        for group in groups
        for place in sorted({int(share**2 * (len(group) - 1)) for share in np.linspace(0, 1, most)})
    ]
    pictures = [_Picture(scene, *step, is_last=step is steps[-1]).image for step in steps]
    rests = [1200 if _is_played(*step) else 220 for step in steps[:-1]]
    buffer = io.BytesIO()
    pictures[0].save(
        buffer, "GIF", save_all=True, append_images=pictures[1:], duration=[*rests, 3000], loop=0
    )
    return buffer.getvalue()


def _turn_of(step: Step) -> int:
    return step[1].turn if step[1] else step[0]


def _is_played(played: int, frame: Frame | None) -> bool:
    return frame is None or played == frame.turn > 0


@functools.cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_manager.findfont("DejaVu Sans"), size)


class _Picture:
    """One step, drawn."""

    def __init__(self, scene: Scene, played: int, frame: Frame | None, is_last: bool) -> None:
        self.image = Image.new("RGB", (_WIDTH, _HEIGHT), "white")
        self._scene, self._pen, self._palette = scene, ImageDraw.Draw(self.image), scene.palette
        self._write(scene.title[:60] + "..." * (len(scene.title) > 60), 16, 20, size=18)
        status = f"Turn {played}: the guess is played"
        if frame and not _is_played(played, frame):
            turn = f"Turn {frame.turn}, generation" if frame.turn else "Generation"
            status = f"{turn} {frame.generation:,}"
        self._write(scene.ending if is_last else status, 16, 46, size=15)
        if scene.turns:
            self._board(played)
        if frame is None:
            return
        peers = [each for each in scene.frames if each.turn == frame.turn]
        self._population(frame, peers)
        if frame.objectives.shape[1]:
            self._write("Objective 2 against objective 1", 16, _TOP - 12, _FAINT)
            both = np.concatenate((frame.objectives, peers[-1].objectives))[:, :2]
            self._dots(_fitted(both, _TOP + 6, _HEIGHT - 20)[: len(frame.objectives)], 3, _BEST)
            return
        if len(scene.towns):
            places = _fitted(scene.towns, _TOP - 16, 290, keep_shape=True)
            self._line(places[[*frame.tour, frame.tour[0]]], _BEST)
            self._dots(places, 2, _INK)
        self._curve(frame, peers, top=320 if scene.turns or len(scene.towns) else _TOP + 6)

    def _board(self, played: int) -> None:
        for row, turn in enumerate(self._scene.turns[:played][-_BOARD_ROWS:]):
            top, width = _TOP - 10 + _BOARD_ROW * row, min(26, 210 / len(turn["guess"]))
            right = self._pegs(turn["guess"], 16, top, width, _BOARD_ROW)
            self._write(turn["feedback"][:24], right + 8, top + 12, size=14)

    def _population(self, frame: Frame, peers: Sequence[Frame]) -> None:
        rows, is_game = evenly_spaced(len(frame.fitness), _ROWS), bool(frame.turn)
        found = f"; {frame.found:,} that fit were found" * is_game
        self._write(f"{len(rows)} of {frame.size:,} codes{found}", _MIDDLE, _TOP - 12, _FAINT)
        sign = 1 if self._scene.maximize else -1
        merits = sign * np.concatenate([each.fitness for each in peers])
        low, high = np.fmin.reduce(merits), np.fmax.reduce(merits)
        for place, row in enumerate(rows):
            top, value = _TOP + _ROW * place, frame.fitness[row]
            self._write("★" * int(frame.elites[row]), _MIDDLE, top + 8)
            width = min(22, 240 / frame.genes.shape[1])
            right = self._pegs(frame.genes[row].tolist(), _MIDDLE + 18, top, width, _ROW)
            if np.isfinite(value) and not frame.objectives.shape[1]:
                fits, share = is_game and value == 0, (sign * value - low) / (high - low or 1)
                self._write("✓ " * bool(fits) + f"{value:.5g}", right + 62, top + 8, anchor="rm")
                end = right + 73 + share * (_WIDTH - right - 90)
                self._pen.rectangle((right + 70, top + 4, end, top + 12), _FITS if fits else _FAINT)

    def _curve(self, frame: Frame, peers: Sequence[Frame], top: int) -> None:
        caption = f"{self._scene.measure.capitalize()}: best {frame.best:.5g} (thick), mean (thin)"
        self._write(caption, 16, top - 18, _FAINT)
        self._write(
            f"{frame.evaluations:,} evaluations (log scale)", 190, _HEIGHT - 14, _FAINT, anchor="mm"
        )
        self._pen.rectangle((14, top - 6, _MIDDLE - 28, _HEIGHT - 28), outline="#cccccc")
        points = [(np.log1p(each.evaluations), y) for each in peers for y in (each.best, each.mean)]
        so_far = 2 * sum(each.evaluations <= frame.evaluations for each in peers)
        places = _fitted(np.array(points), top, _HEIGHT - 34)[:so_far]
        self._line(places[1::2], _MEAN, 1)
        self._line(places[::2], _BEST, 3)

    def _pegs(self, code: Sequence[int], left: float, top: int, width: float, height: int) -> float:
        """Draw a code, and give its right edge."""
        is_large = width >= 11 and bool(self._scene.symbols)
        for place, value in enumerate(code):
            x, color = left + place * width, self._palette[value]
            self._pen.rectangle((x, top, x + width - 3 * is_large, top + height - 3), color)
            if is_large:
                ink = _INK if ImageColor.getcolor(color, "L") > 140 else "white"  # type: ignore[operator]
                symbol = self._scene.symbols[value][:2]
                self._write(symbol, x + width / 2 - 1, top + height / 2 - 1, ink, 12, "mm")
        return left + len(code) * width

    def _line(self, places: Any, color: str, width: int = 2) -> None:
        self._pen.line(places[np.isfinite(places).all(axis=1)].ravel().tolist(), color, width)

    def _dots(self, places: Any, radius: int, color: str) -> None:
        for x, y in places[np.isfinite(places).all(axis=1)].tolist():
            self._pen.ellipse((x - radius, y - radius, x + radius, y + radius), color)

    def _write(
        self, text: str, x: float, y: float, color: str = _INK, size: int = 13, anchor: str = "lm"
    ) -> None:
        self._pen.text((x, y), " ".join(text.split()), color, _font(size), anchor)


def _fitted(points: Any, top: int, bottom: int, keep_shape: bool = False) -> Any:
    """Points as pixels in the left half of the picture."""
    points = np.where(np.isfinite(points), points, np.nan)
    low = np.fmin.reduce(points)
    spans = np.fmax.reduce(points) - low
    units = np.array([_MIDDLE - 54, bottom - top]) / np.where(spans > 0, spans, 1)
    return (points - low) * (units.min() if keep_shape else units) * [1, -1] + [20, bottom]
