"""A power function for loops that vectorize, which a call of the C library's would prevent."""

import math
from typing import Any

import numpy as np

from evomind.core.jit import inline_kernel

_ROOT_OF_HALF = int(np.float64(math.sqrt(0.5)).view(np.int64))
_ROUNDER = 1.5 * 2.0**52  # adding it leaves a whole number in a float's low bits
_LN2 = math.log(2)


@inline_kernel
def rough_power(base: float, exponent: float) -> float:
    """`base ** exponent` to about 8 digits, for a base above 0. It stays within 2 ** +-1000."""
    bits = np.float64(base).view(np.int64)
    twos = (bits - _ROOT_OF_HALF) >> 52
    rest = np.int64(bits - (twos << 52)).view(np.float64)  # from 0.71 to 1.42
    s = (rest - 1) / (rest + 1)
    t = s * s
    log = s * (2 + t * (2 / 3 + t * (2 / 5 + t * (2 / 7 + t * (2 / 9 + t * (2 / 11))))))
    binary: Any = exponent * (np.int32(twos) + log * (1 / _LN2))
    binary = 1000.0 if binary > 1000 else -1000.0 if binary < -1000 else binary
    rounded = binary + _ROUNDER
    x = (binary - (rounded - _ROUNDER)) * _LN2
    y = x * x
    even = 1 + y * (1 / 2 + y * (1 / 24 + y * (1 / 720)))
    odd = x * (1 + y * (1 / 6 + y * (1 / 120 + y * (1 / 5040))))
    scale = np.int64((np.float64(rounded).view(np.int64) + 1023) << 52).view(np.float64)
    return (even + odd) * scale  # type: ignore[no-any-return]
