"""Genetic algorithms on code-breaking games and on problems of your own.

The public names are those of `__init__.pyi`. Each is imported on first use, because Numba,
Optuna and Matplotlib take seconds to load.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
