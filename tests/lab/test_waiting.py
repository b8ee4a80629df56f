"""Long work states its plan and its likely time, and shows progress inside a run."""

import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from evomind.core.progress import Display, report_share
from evomind.lab.running import forecast, runner
from evomind.lab.running.forecast import Forecast
from evomind.lab.running.plans import ComparisonPlan
from evomind.lab.running.workers import News
from tests.lab.test_worker_code import cluster
from tests.lab.toys import Bowl, play


def test_the_estimate_leaves_out_warming_up_and_knows_each_contenders_pace():
    seen = Forecast(total=2000)
    seen.expect({"slow": 1000, "quick": 1000})
    seen.finish("slow", range(1), 100.0, is_warm=False)
    assert seen.outlook() is None
    seen.finish("slow", range(1, 2), 30.0)
    seen.finish("slow", range(2, 10), 8.0)
    seen.finish("quick", range(100), 1.0, is_warm=False)
    seen.count(110)
    seen.width = 2
    assert seen.outlook().seconds == pytest.approx((990 + 9) / 2)


def test_the_first_run_is_timed_from_inside():
    seen = Forecast(total=10)
    seen.expect({"trial": 2})
    seen.hear(News("trial", 0, 0.25, 100))
    assert seen.outlook() == (975, 0.25, True)
    seen.finish("trial", range(1), 40.0)
    seen.count(1)
    seen.hear(News("trial", 0, 0.3, 100))
    assert seen.outlook() == (360, None, False)


@dataclass(frozen=True)
class Crawling(Bowl):
    """Run `slow` spends a millionth of its budget at a time, until the file `seen` is there."""

    seen: Path = Path()
    slow: int = 0

    def run(self, seed, purpose, indices, trace):
        for step in range(3000 * (self.slow in indices)):
            if self.seen.exists():
                break
            report_share(step / 1e6)
            time.sleep(0.01)
        return super().run(seed, purpose, indices, trace)


class Watcher(Display):
    def __init__(self, seen):
        super().__init__(time.monotonic)
        self.seen, self.remarks = seen, []

    def show(self, done, total, remarks):
        if len(remarks) == 2 and not self.remarks:
            self.remarks = remarks
            self.seen.touch()


def watched(tmp_path, slow, **options):
    watcher = Watcher(tmp_path / "seen")
    plan = ComparisonPlan("bowls", [Crawling(seen=watcher.seen, slow=slow)], 1000)
    play(plan, progress=watcher, **options)
    return " ".join(watcher.remarks)


@pytest.fixture(autouse=True)
def _at_once(monkeypatch):
    monkeypatch.setattr(forecast, "_STATEMENT_SECONDS", 0)
    monkeypatch.setattr(runner, "_SOLO_SECONDS", 0)


def test_the_plan_and_its_time_come_before_any_run_has_ended(tmp_path, caplog):
    remarks = watched(tmp_path, 0)
    assert "% into a run up to" in remarks
    assert remarks.endswith("days left")
    assert "Plan: 1 contender with 1,000 runs each on bowls. That takes about" in caplog.text


@pytest.mark.slow
def test_a_worker_reports_from_inside_a_run(tmp_path):
    assert "into a run" in watched(tmp_path, 1, jobs=2)


@pytest.mark.slow
def test_a_cluster_reports_from_inside_a_run(tmp_path):
    with cluster(tmp_path) as (address, worker), worker():
        assert "into a run" in watched(tmp_path, 0, scheduler=address)
