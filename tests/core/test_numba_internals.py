"""What the kernels and structs lean on inside Numba. A failure means that Numba has changed."""

from pathlib import Path

import numba
import numpy as np
import pytest

from evomind.core import jit, lanes
from evomind.core.lanes import LANES, copy_row
from evomind.core.members import kernel_method, python_method
from evomind.core.randomness import random_below
from evomind.core.structs import Pinned, Struct, struct
from evomind.engine.yields import EvolveCompiler

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")


def uncached(function, **options):
    return numba.njit(**jit._OPTIONS | options)(function)


def test_the_private_nrt_option_still_turns_reference_counting_off():
    def allocate():
        return len(np.empty(3))

    assert uncached(allocate)() == 3
    with pytest.raises(numba.core.errors.NumbaError, match="empty"):
        uncached(allocate, _nrt=False)()


def test_a_kernel_is_cached_in_the_folder_of_its_fingerprint():
    random_below(np.zeros(1, np.uint64), 2)
    fingerprint = jit._fingerprint(Path(random_below.py_func.__code__.co_filename))
    assert list((jit._cache_root() / fingerprint).glob("random_below-*.kernel"))


def test_the_fingerprint_sees_every_form_of_import(tmp_path):
    source = tmp_path / "importer.py"
    source.write_text(
        "import os, evomind.core.arrays as arrays\n"
        "from evomind.core.errors import (\n    InputError,\n)\n"
        "from evomind.core import (\n    jit,\n    lanes as vectors,\n)\n"
    )
    seen = {path.stem for path in jit._imported_sources(source)}
    assert seen == {"arrays", "errors", "jit", "lanes"}


def test_the_work_clock_hears_of_compiling():
    before = jit._compile_watch.seconds
    uncached(lambda: 1)()
    assert jit._compile_watch.seconds > before


@struct
class Divider(Struct):
    interface = True

    @kernel_method
    def divide(self, number: float) -> float:
        return number


@struct
class ByTable(Divider):
    table: np.ndarray
    calls: int

    @kernel_method
    def divide(self, number: float) -> float:
        self.calls += 1
        return number / self.table[1, 2] + self.offset(number)

    @python_method
    def offset(self, number: float) -> float:
        return 1 / number


@struct
class Holder(Struct):
    divider: Divider
    text: Pinned


def test_kernels_share_a_structs_fields_call_its_overrides_and_pass_errors_on():
    text = Pinned(numba.typeof("four")).pin("four")
    holder = Holder(divider=ByTable(table=np.arange(8.0).reshape(2, 4)), text=text)
    caller = uncached(lambda holder, by: holder.divider.divide(by) + len(holder.text))
    assert caller(holder, 2.0) == 2 / 6 + 1 / 2 + 4
    with pytest.raises(ZeroDivisionError):
        caller(holder, 0.0)
    assert holder.divider.calls == 2
    holder.divider = Divider()
    assert (caller(holder, 2.0), len(caller.signatures)) == (6, 1)


def test_our_pass_still_turns_yields_into_calls_of_tick():
    def evolve(self, search):
        for count in range(5):
            search.calls += 10
            yield count

    @struct
    class Counter(Struct):
        calls: int

        def tick(self, count):
            self.calls += 1
            return count == 2

        def again(self):
            return self.calls < 40

    counter = Counter()
    assert uncached(evolve, pipeline_class=EvolveCompiler)(None, counter) is None
    assert counter.calls == 66


def test_the_lane_instructions_match_numpy():
    def combine(table):
        one, other = lanes.load(table, 0), lanes.load_fourths(table, 1, 3)
        lanes.store(table, 2, lanes.plus(lanes.apart(one, other), lanes.spread(200)))
        lanes.store(table, 3, lanes.plus(lanes.equal(one, other), lanes.above(one, other)))

    table = np.random.default_rng(0).integers(0, 3, (4, 4 * LANES), np.uint8) * np.uint8(63)
    one, other = table[0, :LANES].astype(int), table[1, 3::4].astype(int)
    uncached(combine)(table)
    assert table[2, :LANES].tolist() == ((abs(one - other) + 200) % 256).tolist()
    assert table[3, :LANES].tolist() == (one >= other).tolist()


def test_a_row_of_any_length_is_copied_and_nothing_else():
    copy = uncached(lambda target, source: copy_row(target, 1, source, 2))
    for length in range(1, 50):
        source = np.arange(1, 4 * length + 1, dtype=np.uint8).reshape(4, length)
        target = np.zeros((3, length), np.uint8)
        copy(target, source)
        assert target.tolist() == [[0] * length, source[2].tolist(), [0] * length]
