import itertools
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evomind.core.tabular import Table
from evomind.core.wrapping import wrap
from evomind.lab.analysis.labels import groups_of, name_columns, short_labels
from evomind.reporting.latex import as_latex
from evomind.reporting.plots.gallery import pictures_of
from tests.reporting.scripted import Scripted, keep

GRID = [
    f"ga:budget=9000,population={population},mutation={mutation}"
    for population, mutation in itertools.product((30, 100, 300), (0.02, 0.05, 0.1, 0.3))
]


def comparison(labels):
    return keep(*(Scripted(label, evolves=False) for label in labels)).records[0]


@pytest.mark.parametrize(
    ("labels", "short"),
    [
        (["ga:population=50", "knuth"], ["ga:population=50", "knuth"]),
        (GRID[:2], ["mutation=0.02", "mutation=0.05"]),
        ([*GRID[:2], "knuth"], ["ga:mutation=0.02", "ga:mutation=0.05", "knuth"]),
        (["ga", "ga:budget=9000,population=30"], ["ga", "budget=9000,population=30"]),
        (
            [f"ga:{','.join(f'setting{key}={value}' for key in range(9))}" for value in (1, 2)],
            ["setting0=1,...", "setting0=2,..."],
        ),
    ],
)
def test_labels_show_only_what_varies(labels, short):
    assert short_labels(comparison(labels).comparison.series) == short


def test_a_grid_is_split_by_a_factor_and_a_baseline_joins_each_picture():
    part = comparison([*GRID, "knuth"])
    assert [(title, list(places)) for title, places in groups_of(part.comparison.series, 8)] == [
        ("population=30", [0, 1, 2, 3, 12]),
        ("population=100", [4, 5, 6, 7, 12]),
        ("population=300", [8, 9, 10, 11, 12]),
    ]
    (picture,) = (each for each in pictures_of(part) if each.name == "guesses-2")
    assert picture.draw().get_suptitle() == "population=100"


def test_tables_give_each_varying_setting_a_column():
    part = comparison([*GRID, "knuth"])
    assert list(name_columns(part.comparison.series)) == ["solver", "population", "mutation"]
    table, *_ = part.tables
    assert [list(row[:3]) for row in table.rows[-2:]] == [["ga", "300", "0.3"], ["knuth", "", ""]]
    assert table.notes[0] == "Shared: ga:budget=9000."


@given(st.lists(st.integers(0, 10**9), min_size=1, max_size=5), st.integers(1, 30))
def test_wrapping_loses_nothing_and_cuts_no_number(numbers, width):
    label = ",".join(f"key={number:,}" for number in numbers)
    wrapped = wrap(label, width)
    assert wrapped.replace("\n", "") == label
    assert all(f"{number:,}" in wrapped for number in numbers)


def test_latex_lets_out_its_floats_before_too_many_wait():
    latex = as_latex([Table("small", ["a", "b"], [["1", "2"]])] * 100)
    waiting = [batch.count(r"\begin{table}") for batch in latex.split(r"\clearpage")]
    assert (sum(waiting), max(waiting)) == (100, 16)


def test_a_latex_table_too_large_for_a_page_goes_on_with_its_keys():
    cells = [[f"{1000 * row + column:,}.000" for column in range(20)] for row in range(100)]
    rows = [[f"row{place}", *each] for place, each in enumerate(cells)]
    floats = as_latex([Table("large", ["name", *["mean"] * 20], rows)]).split(r"\caption")[1:]
    assert len(floats) == 9  # three stretches of rows, for each third of the columns
    assert all(len(re.findall(r"^row", each, re.MULTILINE)) in (12, 44) for each in floats)
    assert sorted(re.findall(r"[0-9,]+\.000", "".join(floats))) == sorted(itertools.chain(*cells))
