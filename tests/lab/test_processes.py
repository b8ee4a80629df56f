"""Real processes: workers, kills, a full disk and a Dask cluster on 127.0.0.1."""

import json
import os
import random
import re
import resource
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
import pytest
from deap import tools

import evomind
from evomind.lab.running import runner
from evomind.lab.running.plans import ComparisonPlan
from evomind.lab.task import Chunk
from tests.lab.optuna_copy import optuna_copy
from tests.lab.toys import Bowl, contents, long_job, play

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
SMALL_GA = "ga:population=20,elites=1,candidates=5,budget=200"


@pytest.fixture(autouse=True)
def _workers_at_once(monkeypatch):
    monkeypatch.setattr(runner, "_SOLO_SECONDS", 0)


@contextmanager
def started(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    options = {"stderr": subprocess.PIPE, "stdout": subprocess.DEVNULL, **options}
    with subprocess.Popen(command, cwd=ROOT, start_new_session=True, text=True, **options) as child:
        try:
            yield child
        finally:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def stored_runs(out):
    try:
        run = evomind.load(out)
    except evomind.InputError:
        return 0
    in_trials = sum(trial.runs for study in run.studies for trial in study.trials)
    return in_trials + sum(series.runs for each in run.comparisons for series in each.series)


def messages(errors):
    """The lines of stderr, without those that only a slow machine gives."""
    return [
        line
        for line in errors.splitlines()
        if not re.match(r"Compiling|Plan: |.* after \d+:", line)
    ]


def played(result):
    columns = result.series.columns("secret", "moves", "evaluations") | result.series.traces()
    return {name: values.tolist() for name, values in columns.items()}


def test_kills_at_random_moments_lose_nothing_and_leave_no_worker(tmp_path):
    moments = random.Random(0)
    for jobs, runs in [(1, 1), (2, 300), (1, 630), (2, 720)]:
        with started("-m", "tests.lab.toys", tmp_path, jobs) as child:
            wait_until(lambda runs=runs: stored_runs(tmp_path) >= runs)
            time.sleep(moments.uniform(0, 0.3))
            workers = psutil.Process(child.pid).children(recursive=True)
            child.kill()
            wait_until(lambda workers=workers: all(map(is_gone, workers)))
        assert stored_runs(tmp_path) >= runs
    whole = play(*long_job())
    assert contents(play(*long_job(), out=tmp_path)) == contents(whole)
    with optuna_copy(tmp_path, "bowl") as copy:
        copied = [each.params for each in copy.trials]
    assert copied == [each.params for each in whole.studies[0].trials]


def test_ctrl_c_ends_the_command_cleanly_and_keeps_its_games(tmp_path):
    command = ["bench", "--game", "3x4", "--solver", SMALL_GA, "--jobs", 2, "--out", tmp_path]
    with started("-m", "evomind", *command, "--runs", 10**7) as child:
        process = psutil.Process(child.pid)
        wait_until(lambda: stored_runs(tmp_path) and len(process.children()) > 2)
        workers = process.children()
        os.killpg(child.pid, signal.SIGINT)  # as a terminal does
        errors = child.communicate(timeout=60)[1]
        wait_until(lambda: all(map(is_gone, workers)))
    assert child.returncode == 130
    assert messages(errors) == ["Interrupted. The same command resumes."]
    runs = stored_runs(tmp_path) + 5
    (resumed,) = evomind.benchmark("3x4", SMALL_GA, runs=runs, out=tmp_path)
    assert played(resumed) == played(*evomind.benchmark("3x4", SMALL_GA, runs=runs))


def test_ctrl_c_cannot_reach_the_first_worker_while_it_starts():
    script = (
        "import signal\n"
        "from evomind.lab.running.workers import LocalWorkers\n"
        "with LocalWorkers(1) as workers:\n"
        "    blocked = workers.submit(signal.pthread_sigmask, signal.SIG_BLOCK, []).result()\n"
        "assert signal.SIGINT in blocked"
    )
    with started("-c", script) as child:
        assert child.communicate(timeout=60)[1] == ""


def test_a_full_disk_is_one_line_and_the_same_command_resumes(tmp_path, cli):
    evomind.benchmark("4x6", "swaszek", runs=10, out=tmp_path)
    command = ["bench", "--solver", "swaszek", "--runs", 20_000, "--jobs", 1, "--json"]

    def shrink_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    with started("-m", "evomind", *command, "--out", tmp_path, preexec_fn=shrink_the_disk) as child:
        errors = child.communicate(timeout=120)[1]
    assert (child.returncode, len(messages(errors))) == (2, 1)
    assert "make room on the disk" in errors
    assert 10 <= stored_runs(tmp_path) < 20_000
    assert cli(*command, "--out", tmp_path).status == 0
    assert evomind.load(tmp_path).benchmarks == (evomind.benchmark("4x6", "swaszek", runs=20_000),)


@dataclass(frozen=True)
class Deadly(Bowl):
    """Kills the worker that plays run 30: once if there is a `marker` to leave, else always."""

    marker: Path | None = None

    def run(self, seed, purpose, indices, trace):
        if 30 in indices and not (self.marker and self.marker.exists()):
            if self.marker:
                self.marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        chunk = super().run(seed, purpose, indices, trace)
        return Chunk({**chunk.results, "process": np.full(len(indices), os.getpid())})


def test_a_dead_worker_is_replaced(tmp_path):
    plan = ComparisonPlan("deadly", [Deadly(marker=tmp_path / "died")], 100)
    (series,) = play(plan, jobs=2).comparisons[0].series
    (expected,) = play(ComparisonPlan("calm", [Bowl()], 100)).comparisons[0].series
    assert (tmp_path / "died").exists()
    assert series.column("cost").tolist() == expected.column("cost").tolist()
    assert not any(map(psutil.pid_exists, set(series.column("process").tolist()) - {os.getpid()}))


def test_workers_that_keep_dying_stop_the_run(monkeypatch):
    monkeypatch.setattr(runner, "_MAX_DEATHS", 1)
    with pytest.raises(ChildProcessError, match="workers keep dying on bowl"):
        play(ComparisonPlan("deadly", [Deadly()], 100), jobs=2)


def test_a_task_that_cannot_travel_is_named():
    with pytest.raises(evomind.InputError, match=r"cannot send bowl .* use one job"):
        play(ComparisonPlan("locked", [Deadly(marker=threading.Lock())], 9), jobs=2)


@pytest.fixture
def users_solvers(tmp_path, monkeypatch):
    """Operators as users bring them: from DEAP, as a lambda, and from the current directory."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("flipping.py").write_text("def flip(code):\n    code.reverse()\n    return (code,)\n")
    registered = evomind.make_solver(SMALL_GA)
    registered.toolbox.register("mate", lambda first, second: tools.cxUniform(first, second, 0.5))
    return [registered, f"{SMALL_GA},mutate=flipping:flip", "knuth"]


def test_results_do_not_depend_on_the_jobs(users_solvers):
    one, two = (evomind.benchmark("3x4", users_solvers, runs=30, jobs=jobs) for jobs in (1, 2))
    assert one == two
    assert list(map(played, one)) == list(map(played, two))


def test_a_cluster_that_loses_a_worker_gives_the_local_results(tmp_path, users_solvers, cli):
    local = evomind.benchmark("3x4", users_solvers, runs=30)
    contact = tmp_path / "scheduler.json"
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    shared = [*loopback, "--scheduler-file", contact]
    worker = ["-m", "dask", "worker", *shared, "--nthreads", 1, "--no-nanny"]
    quiet = {"stderr": subprocess.DEVNULL}
    with (
        started("-m", "dask", "scheduler", *shared, "--port", 0, **quiet) as scheduler,
        started(*worker, **quiet) as doomed,
    ):
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        with started(*worker, **quiet):

            def kill_one(done, total):
                if done >= 100:
                    doomed.kill()

            plans = long_job(pause=0.001)
            assert contents(play(*plans, scheduler=address, progress=kill_one)) == contents(
                play(*long_job())
            )
            remote = evomind.benchmark("3x4", users_solvers, runs=30, scheduler=address)
            assert list(map(played, remote)) == list(map(played, local))

            def stop_the_scheduler(done, total):
                if done:
                    scheduler.kill()

            with pytest.raises(ConnectionError, match="lost the Dask scheduler"):
                play(*plans, scheduler=address, progress=stop_the_scheduler)
        assert doomed.wait() == -signal.SIGKILL
    outcome = cli("bench", "--scheduler", address, "--out", tmp_path / "out")
    assert (outcome.status, (tmp_path / "out").exists()) == (2, False)
    assert "no Dask scheduler answers" in outcome.err


def test_a_workers_prints_go_to_stderr():
    script = (
        "from evomind.lab.running.workers import LocalWorkers\n"
        "with LocalWorkers(1) as workers:\n"
        "    workers.submit(print, 'from a worker').result()"
    )
    with started("-u", "-c", script, stdout=subprocess.PIPE) as child:
        out, err = child.communicate()
    assert (out, err) == ("", "from a worker\n")
