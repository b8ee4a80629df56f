"""How Numba is used: compile options, the kernel cache and the work clock."""

import contextlib
import functools
import gc
import hashlib
import logging
import os
import pickle
import re
import stat
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, cgutils, codegen, compiler, event, registry, serialize
from numba.core.typing.templates import infer_global
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent.parent
_IMPORT = re.compile(r"^ *(?:from ([\w.]+) )?import (\([^)]*\)|.*)", re.MULTILINE)
# All spelled out: an option that is not set is taken over from whichever kernel calls first.
_OPTIONS: dict[str, object] = {
    "_nrt": True,
    "boundscheck": False,
    "forceinline": False,
    "fastmath": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_twins: list[object] = []  # Numba's types hold their functions only weakly
_log = logging.getLogger(__name__)


class _PartLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that only ever runs inside its callers, which optimize and assemble it."""

    codegen = property(lambda self: self)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def set_env(self, *_: object) -> None:
        pass


class _PartCompiler(compiler.Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _: Any, *others: Any) -> None:
        super().__init__(typing, target, _PartLibrary(target.codegen(), "part"), *others)


#: The options of a function that is folded into its callers.
FOLDED: dict[str, Any] = {
    "forceinline": True,
    "no_cpython_wrapper": True,
    "pipeline_class": _PartCompiler,
}


def kernel(function: Function) -> Function:
    """Compile `function` on first use, and keep the machine code for later runs."""
    return _with_part(function)


def lean_kernel(function: Function) -> Function:
    """A kernel that neither allocates nor returns arrays, and so skips reference counting."""
    return _with_part(function, _nrt=False)


def inline_kernel(function: Function) -> Function:
    """A small lean kernel that is always folded into its callers, so that their loops vectorize."""
    return _with_part(function, _nrt=False, forceinline=True)


def kernel_part(function: Function) -> Function:
    """Plain Python where Python calls it, and folded into any lean kernel that does."""
    return twin_of(function)(function)


def twin_of(plain: Callable[..., Any]) -> Callable[[Function], Function]:
    """Have kernels run the decorated function, as a `kernel_part`, where they call `plain`."""

    def decorate(twin: Function) -> Function:
        if not numba.config.DISABLE_JIT:
            _twins.append(dispatcher := dispatcher_of(twin, **FOLDED, _nrt=False))
            infer_global(plain, numba.types.Dispatcher(dispatcher))
        return twin

    return decorate


def dispatcher_of(function: Function, digest: str = "", **options: object) -> Function:
    """Numba's form of a function, cached on disk. A `digest` stands for users' code within it."""
    dispatcher = numba.njit(nogil=True, **(_OPTIONS | options))(function)
    if not numba.config.DISABLE_JIT and not options.get("no_cpython_wrapper"):
        dispatcher._cache = _DiskCache(function, digest)
    return cast(Function, dispatcher)


class _Kernel(registry.CPUDispatcher):  # type: ignore[misc]
    """Other kernels get their own copy of it, since Numba would optimize a finished one again."""

    @functools.cached_property
    def _numba_type_(self) -> Any:
        _twins.append(part := dispatcher_of(self.py_func, **FOLDED | self.own_options))
        return numba.types.Dispatcher(part)


def _with_part(function: Function, **options: Any) -> Function:
    dispatcher: Any = dispatcher_of(function, **options)
    if not numba.config.DISABLE_JIT and function.__name__ not in function.__code__.co_names:
        dispatcher.__class__, dispatcher.own_options = _Kernel, {"forceinline": False} | options
    return cast(Function, dispatcher)


class _DiskCache(caching.NullCache):  # type: ignore[misc]
    """A file for each signature. Numba's own index goes wrong when two workers add to it."""

    def __init__(self, function: Callable[..., Any], digest: str) -> None:
        self._function, self._digest = function, digest
        # Taken now, since the files may be edited while this process goes on with the old code.
        sources = _all_sources() if digest else [Path(function.__code__.co_filename)]
        self._folder = _fingerprint(*sources)

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        with contextlib.suppress(Exception):  # a missing or damaged file is compiled anew
            stored = pickle.loads(self._path(signature, context.codegen()).read_bytes())
            return compiler.CompileResult._rebuild(context, *stored)

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals and not result.lifted:
            with contextlib.suppress(OSError):
                path = self._path(signature, result.codegen)
                path.parent.mkdir(exist_ok=True)
                draft = path.with_suffix(f".{os.getpid()}")
                draft.write_bytes(serialize.dumps(result._reduce()))
                draft.replace(path)

    def _path(self, signature: Any, codegen: Any) -> Path:
        if (root := _cache_root()) is None:
            raise OSError("no folder may hold the cache")
        key = f"{self._function.__qualname__} {self._digest} {signature} {codegen.magic_tuple()}"
        name = self._function.__name__.strip("<>")
        return (
            root / self._folder / f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:24]}.kernel"
        )


_read = functools.cache(Path.read_bytes)


@functools.cache
def _all_sources() -> list[Path]:
    """A user's function is compiled together with any of our types."""
    return sorted(_PACKAGE.rglob("*.py"))


def module_key(name: str) -> str:
    """A key over the sources of a module of ours, or nothing for any other."""
    is_ours = name.startswith(f"{_PACKAGE.name}.")
    return _fingerprint(Path(str(sys.modules[name].__file__))) if is_ours else ""


@functools.cache
def _fingerprint(*sources: Path) -> str:
    """A key over modules and all that they import: Numba's own overlooks callees in other files."""
    reached, pending = set(sources), list(sources)
    while pending:
        fresh = _imported_sources(pending.pop()) - reached
        reached |= fresh
        pending += fresh
    versions = sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK
    digest = hashlib.sha256(str(versions).encode())
    for path in sorted(reached):
        digest.update(_read(path))
    return f"{sources[0].stem}-{digest.hexdigest()[:16]}"


@functools.cache
def _imported_sources(source: Path) -> frozenset[Path]:
    modules: list[str] = []
    # Not by `ast`: parsing every module would slow each command's start.
    for parent, listed in _IMPORT.findall(_read(source).decode()):
        names = re.findall(r"[\w.]+", listed)
        modules += [parent, *(f"{parent}.{name}" for name in names)] if parent else names
    ours = (module.split(".") for module in modules if module.startswith(f"{_PACKAGE.name}."))
    paths = (_PACKAGE.parent.joinpath(*parts).with_suffix(".py") for parts in ours)
    return frozenset(path for path in paths if path.is_file())


@functools.cache
def _cache_root() -> Path | None:
    """The first folder that we can write to and may trust, or None to compile on every run."""
    for folder, must_be_private in _cache_candidates():
        try:
            folder.mkdir(mode=0o700 if must_be_private else 0o777, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            if not must_be_private or _is_private(folder):
                return folder
        except OSError:
            continue
    return None


def _cache_candidates() -> Iterator[tuple[Path, bool]]:
    if numba.config.CACHE_DIR:
        yield Path(numba.config.CACHE_DIR) / "evomind", False
    yield _PACKAGE / "__pycache__" / "kernels", False
    home_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    if Path(home_cache).is_absolute():
        yield Path(home_cache) / "evomind", False
    if hasattr(os, "getuid"):
        yield Path(os.environ.get("TMPDIR") or "/tmp") / f"evomind-{os.getuid()}", True


def _is_private(folder: Path) -> bool:
    """Cached kernels are executed, so nobody else may be able to put files there."""
    status = folder.lstat()
    ours = stat.S_ISDIR(status.st_mode) and status.st_uid == os.getuid()
    return ours and not status.st_mode & 0o077


class _CompileWatch(event.Listener, threading.local):  # type: ignore[misc]
    """Adds up the time that this thread spends compiling kernels or loading them from the cache.

    Meanwhile it keeps Python's garbage collector from walking Numba's large heap over and over.
    """

    seconds = 0.0
    _depth = 0

    def on_start(self, _: object) -> None:
        if self._depth == 0:
            self._started, self._was_collecting = time.perf_counter(), gc.isenabled()
            gc.disable()
        self._depth += 1

    def on_end(self, _: object) -> None:
        self._depth -= 1
        if self._depth == 0:
            self.seconds += time.perf_counter() - self._started
            if self._was_collecting:
                gc.enable()


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Logs once that a kernel was missing from the cache."""

    _given = False

    def on_start(self, _: object) -> None:
        if not self._given:
            self._given = True
            _log.info("Compiling kernels for this machine; later runs will reuse them.")

    def on_end(self, _: object) -> None:
        pass


_compile_watch = _CompileWatch()
event.register("numba:compiler_lock", _compile_watch)
event.register("numba:compile", _CompileNotice())


def work_clock() -> float:
    """Seconds on a clock that stands still while kernels compile or load."""
    return time.perf_counter() - _compile_watch.seconds


def array_at(
    context: Any, builder: Any, kind: Any, data: Any, shape: Any, owner: Any = None
) -> Any:
    """For intrinsics: a contiguous array of some type over the memory at `data`."""
    array = context.make_array(kind)(context, builder)
    strides = [cgutils.intp_t(context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
    for size in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], size))
    data = builder.bitcast(data, array.data.type)
    populate_array(array, data, shape, strides, strides[-1], owner)
    return array._getvalue()


def _define_popcount(_: object, word: Any) -> tuple[Any, Callable[..., Any]]:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.cast(builder, builder.ctpop(arguments[0]), word, numba.int64)

    return numba.int64(word), generate


#: The number of set bits in an unsigned word, as one machine instruction. For use in kernels.
popcount: Callable[[Any], int] = (
    (lambda word: int(word).bit_count())
    if numba.config.DISABLE_JIT
    else intrinsic(_define_popcount)
)
