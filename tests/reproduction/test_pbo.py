import pytest

import evomind
from evomind.reproduction import pbo
from evomind.reproduction.figures import Context


@pytest.mark.slow
def test_our_algorithms_match_the_published_runs_and_wrong_ones_do_not():
    assert [row.verdict for row in evomind.reproduce("pbo").rows] == ["within-noise"] * 8


def test_the_plain_ea_does_not_pass_for_the_published_one(monkeypatch):
    monkeypatch.setitem(pbo._SOLVERS, "(1+1) EA_>0", "one-plus-one:")
    assert pbo._figure(2, "(1+1) EA_>0").check(Context()).verdict == "differs"
