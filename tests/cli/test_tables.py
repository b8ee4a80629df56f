import pytest

from evomind.cli import output

HEADERS = ["solver", "solved", "mean guesses", "95% interval", "evaluations", "worst"]
ROWS = [
    ["ga:population=12345,mutation=0.015625", "1,000", "5.523", "5.505 to 5.542", "1,251,309", 7],
    ["knuth", "1,000", "4.476", "-0.027 to +0.019", "0", 5],
]


@pytest.mark.parametrize("width", [20, 36, 50, 64, 80, 200])
def test_a_narrow_terminal_breaks_no_number(width, monkeypatch, capsys):
    monkeypatch.setattr(output, "_terminal_width", lambda: width)
    output.print_table(HEADERS, ROWS)
    printed = capsys.readouterr().out
    assert all(str(cell) in printed for row in ROWS for cell in [*row[1:], "12345", "0.015625"])
    assert max(map(len, printed.splitlines())) <= max(width, 34)
    assert (printed.count("knuth") == 1) == (width >= 80)


def test_a_narrow_terminal_breaks_no_number_in_a_heading(monkeypatch, capsys):
    monkeypatch.setattr(output, "_terminal_width", lambda: 24)
    output.print_lines("\n  [1] ga:population=12345,mutation=0.015625")
    assert capsys.readouterr().out == "\n  [1] ga:\n  population=12345,\n  mutation=0.015625\n"


def test_solve_shows_its_generations(cli):
    game = ["solve", "--secret", "3632", "--solver", "ga:budget=600"]
    plain, traced = cli(*game, "--json").json, cli(*game, "--trace", "--json").json
    assert list(plain) == ["secret", "solved", "turns", "evaluations", "choice_scorings", "seconds"]
    assert list(traced) == [*plain, "trace"]
    assert traced["turns"] == plain["turns"]
    assert traced["trace"][0]["generation"] == 0
    assert all(point["candidates"] <= point["consistent_codes"] for point in traced["trace"])
    assert "\n\nTurn 2 held " in cli(*game, "--trace").out
    assert "no generations" in cli("solve", "--solver", "swaszek", "--trace").out
