"""Columns as the store keeps them. Workers encode, so the process that writes has little to do."""

import io
import json
import zlib
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evomind.lab.task import Chunk

Sheet = Literal["results", "traces"]

_TEXT, _ARRAYS = "text", "arrays"


class EncodedColumn(NamedTuple):
    """One column of one chunk. The checksum of zlib reveals damage."""

    sheet: Sheet
    name: str
    type: str
    data: bytes


def encode(chunk: Chunk) -> list[EncodedColumn]:
    """Every column of a chunk that has rows."""
    sheets: tuple[Sheet, ...] = ("results", "traces")
    return [
        _encode_column(sheet, name, np.asarray(values))
        for sheet in sheets
        for name, values in getattr(chunk, sheet).items()
        if len(values)
    ]


def decode(type_name: str, data: bytes) -> NDArray[Any]:
    """A column's values. Text comes as an array of `str` objects, and arrays as one of arrays."""
    raw = zlib.decompress(data)
    if type_name == _TEXT:
        return np.array(json.loads(raw), object)
    if type_name == _ARRAYS:
        file, arrays = io.BytesIO(raw), []
        while file.tell() < len(raw):
            arrays.append(np.load(file, allow_pickle=False))
        return np.fromiter(arrays, object)
    return np.frombuffer(raw, np.dtype(type_name))


def _encode_column(sheet: Sheet, name: str, values: NDArray[Any]) -> EncodedColumn:
    if isinstance(values[0], np.ndarray):
        file = io.BytesIO()
        for array in values:
            np.save(file, array, allow_pickle=False)
        # Real numbers hardly shrink, and packing them would take longer than finding them.
        level = int(values[0].dtype.kind != "f")
        return EncodedColumn(sheet, name, _ARRAYS, zlib.compress(file.getbuffer(), level))
    if values.dtype.kind in "OUT":
        type_name, raw = _TEXT, json.dumps(values.tolist(), separators=(",", ":")).encode()
    else:
        type_name, raw = values.dtype.str, values.tobytes()
    return EncodedColumn(sheet, name, type_name, zlib.compress(raw, level=1))
