"""The kernel cache, on a small package of its own that uses the real `jit.py`."""

import os
import shutil
import subprocess
import sys

import pytest

from evomind.core import jit, members, structs

pytestmark = pytest.mark.slow

CALLEE = "from evomind.core.jit import kernel\n@kernel\ndef inner():\n    return {}\n"
CALLER = """from evomind.callee import inner
from evomind.core.jit import kernel
@kernel
def outer():
    return inner()
"""
SCRIPT = """import logging, sys
logging.basicConfig(level="INFO", stream=sys.stdout)
from evomind.caller import outer
print("result", outer())
"""


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "evomind"
    (folder / "core").mkdir(parents=True)
    shutil.copy(jit.__file__, folder / "core")
    for name, source in {"__init__": "", "callee": CALLEE.format(1), "caller": CALLER}.items():
        (folder / f"{name}.py").write_text(source)
    return folder


def run(package, **variables):
    environment = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    command = [sys.executable, "-B", "-c", SCRIPT]
    return subprocess.check_output(
        command, cwd=package.parent, env=environment | variables, text=True
    )


def test_the_cache_is_used_until_a_callee_or_the_bounds_check_changes(package):
    assert "Compiling" in run(package)
    assert "Compiling" not in run(package)
    (package / "callee.py").write_text(CALLEE.format(2))
    assert "result 2" in run(package)
    assert "Compiling" in run(package, NUMBA_BOUNDSCHECK="1")


def test_a_damaged_cache_file_is_compiled_anew(package):
    run(package)
    for file in package.rglob("*.kernel"):
        file.write_bytes(b"")
    assert "result 1" in run(package)
    assert "Compiling" not in run(package)


def test_without_a_writable_installation_or_home_only_a_private_folder_is_used(package, tmp_path):
    blocked = package / "__pycache__"
    blocked.touch()  # a file in a folder's place stops even root
    variables = {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked), "TMPDIR": str(tmp_path)}
    assert "result 1" in run(package, **variables)
    private = tmp_path / f"evomind-{os.getuid()}"
    assert list(private.rglob("*.kernel"))
    private.chmod(0o777)
    assert "Compiling" in run(package, **variables)


BASE = """from evomind.core.members import kernel_method
from evomind.core.structs import Struct, struct
@struct
class Base(Struct):
    @kernel_method
    def outer(self) -> int:
        return self.inner()
"""
SUBCLASS = """from evomind.callee import Base, struct
@struct
class Subclass(Base):
    def inner(self):
        return {}
outer = Subclass().outer
"""


def test_an_inherited_kernel_is_compiled_anew_when_its_subclass_changes(package):
    for module in (members, structs):
        shutil.copy(module.__file__, package / "core")
    (package / "callee.py").write_text(BASE)
    for result in (1, 2):
        (package / "caller.py").write_text(SUBCLASS.format(result))
        assert f"result {result}" in run(package)
    assert "Compiling" not in run(package)
