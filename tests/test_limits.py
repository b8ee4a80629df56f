"""Input past each stated limit is refused, in a process that has too little room to try it."""

import json
import resource
import subprocess
import sys

import pytest

MEMORY_BYTES = 2 * 2**30
CPU_SECONDS = 60  # for all the cases together; most would take hours if they were started

HUGE = 10**12
WORDS = " ".join(f"{a}{b}" for a in "abcdefghijklmnopq" for b in "abcdefghijklmnopq")
GRID = ", ".join(f"{key} = {list(range(2, 99))}" for key in ("population", "budget", "probes"))
FILES = {
    "grid.toml": f'solvers = ["ga"]\ngrid = {{ {GRID} }}',
    "replications.toml": f'solvers = ["ga"]\nreplications = {HUGE}',
    "secrets.txt": "1234\n" * 1_000_001,
}
#: Each command, and the limit that its error has to name.
CASES = {
    "solve --game 129x6": "128",
    "solve --game 4x65": "64",
    f"solve --game 4x2 --symbols a,{'b' * 33}": "32",
    f"solve --seed {2**63}": "9,223,372,036,854,775,807",
    f"solve --max-turns {HUGE}": "1,000,000",
    f"solve --solver ga:population={HUGE}": "100,000",
    f"solve --solver ga:candidates={HUGE}": "100,000",
    f"solve --solver ga:probes={HUGE}": "100,000",
    f"solve --solver ga:budget={HUGE}": "10,000,000,000",
    f"solve --solver ga:lookahead={HUGE}": "10,000",
    "solve --game 16x26 --solver swaszek": "10,000,000",
    "solve --game 16x26 --solver entropy": "1,048,576",
    "solve --game 6x10 --solver knuth-random": "131,072",
    "optimal --game 16x26 --force": "65,535",
    "strategy --game 7x10 --solver swaszek --save tree.txt": "1,048,576",
    "verify huge": "134,217,728",
    f"bench --runs {HUGE}": "100,000,000",
    "bench --game 16x26 --all": "100,000,000",
    f"bench --jobs {HUGE}": "1,024",
    f"bench --trace {HUGE}": "100,000",
    "bench --secrets huge": "20,000,000",
    "bench --secrets secrets.txt": "1,000,000",
    f"tune --trials {HUGE}": "10,000",
    f"tune --holdout {HUGE}": "100,000,000",
    f"tune --param population=2:{HUGE}": "100,000",
    "run huge": "1,000,000",
    "run grid.toml": "10,000",
    "run replications.toml": "1,000",
    "baseball pressure --digits 11": "10",
    f"baseball pressure --population {HUGE}": "1,000",
    f"baseball pressure --max-generations {HUGE}": "100,000",
    f"baseball trace --max-attempts {HUGE}": "10,000",
    "hint " + "1122=1,0 " * 1001: "1,000",
    "hint --history huge": "1,000,000",
    f"fallout hint {WORDS}": "256",
    f"fallout hint {'a' * 33} {'b' * 33}": "32",
    f"fallout hint one two --tries {HUGE}": "20",
    "fallout hint --words huge": "100,000",
    "fallout bench --length 5 --dictionary huge": "20,000,000",
    f"fallout bench --length 5 --entries {HUGE}": "128",
}
DRIVER = """
import contextlib, io, json, sys
from evomind.cli.main import main
outcomes = {}
for command in json.load(sys.stdin):
    with contextlib.redirect_stderr(io.StringIO()) as error:
        try:
            main(command.split())
        except SystemExit as stop:
            outcomes[command] = stop.code, error.getvalue()
print(json.dumps(outcomes))
"""


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


@pytest.mark.slow
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    with (tmp_path / "huge").open("wb") as sparse:
        sparse.truncate(2 * MEMORY_BYTES)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # its buffers grow with the cores
    printed = subprocess.check_output(
        [sys.executable, "-c", DRIVER],
        input=json.dumps(list(CASES)).encode(),
        cwd=tmp_path,
        preexec_fn=cap,
    )
    outcomes = json.loads(printed)
    assert list(outcomes) == list(CASES)
    wrong = {
        command[:60]: error
        for command, (status, error) in outcomes.items()
        if status != 2 or CASES[command] not in error.splitlines()[-1]
    }
    assert wrong == {}
