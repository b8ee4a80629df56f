import shlex

import pytest

import evomind


def test_a_grid_runs_every_combination_and_its_command_repeats_it(cli, tmp_path):
    grid = {"pressure": [0.5, 0.6], "population": [20, 40]}
    sweep = evomind.sweep_pressure(grid=grid, rules="ties=newest", runs=5, trace=0, out=tmp_path)
    settings = [result.series.settings for result in sweep.results]
    points = [(each["population"], each["pressure"], each["ties"]) for each in settings]
    assert points == [(size, share, "newest") for size in (20, 40) for share in (0.5, 0.6)]
    command = shlex.split(evomind.load(tmp_path).command)[1:]
    assert cli(*command, "--jobs", 1, "--out", tmp_path).status == 0


def test_a_sweep_section_takes_a_grid(tmp_path):
    (file := tmp_path / "grid.toml").write_text(
        "[[sweep]]\npressures = [0.5]\ngrid = { population = [10, 20] }"
    )
    (part,) = evomind.plan_experiment(file)
    assert part.contenders == ("pressure=0.5", "pressure=0.5,population=20")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"grid": {"populaton": [10]}}, "did you mean 'population'"),
        ({"grid": {"population": []}}, "population is empty"),
        ({"grid": {"population": [10, 15]}}, "no whole number of children in a population of 15"),
        ({"grid": {"pressure": [0.5]}, "pressures": [0.6]}, "pressure is given twice"),
        ({"grid": {"ties": ["newest"]}, "rules": "ties=random"}, "ties is in the grid"),
        ({"grid": {"population": range(10, 1000), "digits": range(1, 11)}}, "limit of 10,000"),
        ({"grid": [10, 20]}, "a grid maps each key"),
    ],
)
def test_a_wrong_grid_is_refused(options, message):
    with pytest.raises(evomind.InputError, match=message):
        evomind.sweep_pressure(**options)
