import subprocess
import sys

import pytest

OPERATOR = """
log = open("calls.txt", "w")


def keep(individual):
    if not keep.called:
        log.write("called")
    keep.called = True
    return (individual,)


keep.called = False
"""


@pytest.mark.slow
def test_a_file_that_a_users_module_leaves_open_is_flushed(tmp_path):
    (tmp_path / "noting.py").write_text(OPERATOR)
    command = ["solve", "--game", "2x3", "--seed", "1", "--solver", "ga:mutate=noting:keep"]
    subprocess.run([sys.executable, "-m", "evomind", *command], cwd=tmp_path, check=True)
    assert (tmp_path / "calls.txt").read_text() == "called"


@pytest.mark.slow
def test_a_file_that_a_users_script_leaves_open_is_flushed(tmp_path):
    playing = """
import evomind

solver = evomind.GeneticSolver()
solver.toolbox.register("mutate", keep)
evomind.solve("2x3", solver, seed=1)
"""
    (tmp_path / "noting.py").write_text(OPERATOR + playing)
    subprocess.run([sys.executable, "noting.py"], cwd=tmp_path, check=True)
    assert (tmp_path / "calls.txt").read_text() == "called"
