"""TSPLIB files, and the lengths of their tours."""

import itertools
import math
from pathlib import Path

import numpy as np
import pytest

import evomind
from evomind import InputError
from evomind.engine.driver import Driver
from evomind.problems import tsp
from evomind.problems.tsplib import read_towns

PUBLISHED = Path(__file__).parents[3] / "shared" / "data" / "tsplib"
SQUARE = """NAME: square
TYPE: TSP
DIMENSION: 4
EDGE_WEIGHT_TYPE: EUC_2D
NODE_COORD_SECTION
1 0 0
2 3 4
3 0 4
4 3 0
EOF
"""
MATRIX = np.array([[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]])


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "towns.tsp").write_bytes(text.encode())
        return str(path)

    return save


def lengths(file, tours):
    problem = evomind.make_problem(f"tsp:file={file}")
    search = Driver(problem.space)
    search.fitness = problem.fitness(search)
    return search.evaluate(search.adopt(tours)).fitness.tolist()


def explicit(layout, numbers, count=4):
    head = f"DIMENSION: {count}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}\n"
    return f"{head}EDGE_WEIGHT_SECTION\n{numbers}"


@pytest.mark.parametrize("most_tabulated", [0, 1000])
@pytest.mark.parametrize(
    ("rule", "place", "distance"),
    [
        ("EUC_2D", "1.5 2", 3),
        ("EUC_2D", "1 1", 1),
        ("EUC_3D", "2 3 -6", 7),
        ("CEIL_2D", "1 1", 2),
        ("ATT", "10 0", 4),
        ("ATT", "30 10", 10),
        ("MAN_2D", "1.3 -2.3", 4),
        ("MAN_3D", "1 2 3", 6),
        ("MAX_2D", "1 -2.6", 3),
        ("MAX_3D", "1 2 5", 5),
        ("GEO", "0 -1.30", math.ceil(6378.388 * math.radians(1.5))),
        ("GEO", "60.45 0", math.ceil(6378.388 * math.radians(60.75))),
    ],
)
def test_each_kind_of_distance(rule, place, distance, most_tabulated, saved, monkeypatch):
    monkeypatch.setattr(tsp, "_MOST_TABULATED", most_tabulated)
    towns = f"1{' 0' * len(place.split())}\n2 {place}"
    file = saved(f"DIMENSION: 2\nEDGE_WEIGHT_TYPE: {rule}\nNODE_COORD_SECTION\n{towns}")
    assert lengths(file, [[0, 1]]) == [2 * distance]


@pytest.mark.parametrize(
    ("layouts", "numbers"),
    [
        ("FULL_MATRIX", "0 1 2 3 1 0\n4 5 2 4 0 6 3 5 6 0"),
        ("UPPER_ROW LOWER_COL", "1 2 3\n4 5\n6"),
        ("LOWER_ROW UPPER_COL", "1 2 4 3 5 6"),
        ("UPPER_DIAG_ROW LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_ROW UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"),
    ],
)
def test_each_layout_of_a_matrix(layouts, numbers, saved):
    for layout in layouts.split():
        assert np.array_equal(read_towns(saved(explicit(layout, numbers))).numbers, MATRIX)


def test_a_tour_of_an_asymmetric_file_has_a_direction(saved):
    file = saved("TYPE: ATSP\n" + explicit("FULL_MATRIX", "0 1 10\n20 0 2\n3 30 0", 3))
    assert lengths(file, [[0, 1, 2], [2, 1, 0]]) == [6, 60]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SQUARE.lower().replace("\n", "\r\n\r\n"),
        SQUARE.replace(": ", " : ").replace(" ", "\t").removesuffix("EOF\n"),
        SQUARE.replace("1 0 0\n2 3 4", "2 3.0e0 +4\n1 0 0"),
        SQUARE.replace("EOF", "DISPLAY_DATA_SECTION\n1 9 9"),
    ],
)
def test_files_as_people_save_them(text, saved):
    assert lengths(saved(text), [[0, 1, 2, 3], [0, 2, 1, 3]]) == [16, 14]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SQUARE.replace("2 3 4", "2 3 x"), "line 7: 'x' is no number"),
        (SQUARE.replace("2 3 4", "2 3 nan"), "line 7: 'nan' is no number"),
        (SQUARE.replace("2 3 4", "2 3"), "line 7: .* 2 coordinates, not 1"),
        (SQUARE.replace("2 3 4", "1 3 4"), "line 7: town 1 already stands in line 6"),
        (SQUARE.replace("2 3 4", "5 3 4"), "line 7: .* no town 5"),
        (SQUARE.replace("2 3 4\n", ""), "line 8: .* town 2 is missing"),
        (SQUARE.replace("EUC_2D", "EUC2D"), "line 4: unknown .* EUC_2D"),
        (SQUARE.replace("TSP", "CVRP"), "line 2: unknown TYPE"),
        (SQUARE.replace(": 4", ": 100001"), "line 3: DIMENSION must be"),
        (SQUARE.replace("DIMENSION: 4\n", ""), "no line says DIMENSION"),
        (SQUARE.replace("NODE_COORD_SECTION\n", ""), "line 5: '1 0 0' stands before"),
        (SQUARE.replace("EOF", "FIXED_EDGES_SECTION"), "line 10: 'FIXED_EDGES_SECTION' is none"),
        (SQUARE + SQUARE, "line 11: .* after EOF"),
        (explicit("UPPER_ROW", "1 2 3\n4 5"), "line 6: the weights end after 5, .* has 6"),
    ],
)
def test_a_broken_file_names_its_line(text, message, saved):
    with pytest.raises(InputError, match=message):
        evomind.make_problem(f"tsp:file={saved(text)}")


@pytest.mark.slow
def test_a_run_finds_the_shortest_tour_and_is_not_resumed_on_other_towns(saved, tmp_path):
    places = np.random.default_rng(0).integers(100, size=(7, 2))
    towns = "\n".join(f"{town} {x} {y}" for town, (x, y) in enumerate(places, 1))
    file = saved(f"DIMENSION: 7\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{towns}")
    problem = evomind.make_problem(f"tsp:file={file}")
    (result,) = evomind.benchmark(problem, "ga:budget=3000", runs=1)
    assert problem.target is None
    assert [result.best] == lengths(file, [result.best_genes])
    assert result.best == min(lengths(file, list(itertools.permutations(range(7)))))
    saved(Path(file).read_text(encoding="utf-8").replace("EUC", "MAN"))
    assert evomind.make_problem(f"tsp:file={file}").identity != problem.identity


@pytest.mark.skipif(not PUBLISHED.exists(), reason="TSPLIB's files are not ours to ship")
@pytest.mark.parametrize(("name", "optimum"), [("burma14", 3323), ("gr17", 2085)])
def test_published_optima_are_reached_and_never_beaten(name, optimum):
    text = f"tsp:file={PUBLISHED / name}.tsp"
    assert evomind.make_problem(text).target == optimum
    assert evomind.benchmark(f"{text},target=0", "ga:budget=99000", runs=2)[0].best == optimum
