"""Replays: what they hold, and the page in a real browser."""

import json
import os
import re
import shutil
import subprocess
from html import unescape

import numpy as np
import pytest
from PIL import Image

import evomind

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
TOUR = "TYPE: TSP\nDIMENSION: 5\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n" + "".join(
    f"{town + 1} {town * 10} {town * town}\n" for town in range(5)
)
#: Presses keys as a person would, and leaves what the page then says in its title.
DRIVER = """<script>
const said = [], press = (key) => {
  document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  said.push(document.getElementById("status").textContent);
};
["ArrowRight", "PageDown", "End", "Home"].forEach(press);
press(" ");
setTimeout(() => {
  press(" ");
  const overflows = document.documentElement.scrollWidth > innerWidth;
  document.title = JSON.stringify({said, overflows, injected: !!document.querySelector("b")});
}, 1300);
</script>"""


def data_of(replay, tmp_path):
    page = replay.save(tmp_path / "replay.html").read_text(encoding="utf-8")
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])


def test_recording_changes_no_result_and_shows_every_turn(tmp_path):
    replay = evomind.replay("4x6", seed=3)
    assert replay.outcome == evomind.solve("4x6", seed=3, trace=True)
    data, turns = data_of(replay, tmp_path), replay.outcome.turns
    assert {frame["turn"] for frame in data["frames"]} == set(range(2, len(turns) + 1))
    for code in data["turns"][1]["candidates"]:
        assert evomind.score("4x6", code, turns[0].guess) == turns[0].feedback
    assert data["steps"][-1][0] == len(turns)
    assert "<iframe" in replay._repr_html_()


@pytest.mark.parametrize(("pressure", "elites"), [(0.6, 4), (0.3, 7)])
def test_the_baseball_gas_elites_are_marked(pressure, elites, tmp_path):
    replay = evomind.replay("baseball:digits=5", f"baseball-ga:pressure={pressure}")
    first, *later, last = data_of(replay, tmp_path)["frames"]
    assert [sum(frame["elites"]) for frame in (first, *later)] == [0, *[elites] * len(later)]
    assert last["best"] == 100
    assert (
        last["generation"]
        == evomind.trace_baseball(evomind.BaseballGA(pressure=pressure)).generations
    )


def test_a_long_run_is_thinned(tmp_path):
    replay = evomind.replay("trap:length=2000", "ga:budget=150000")
    frames = data_of(replay, tmp_path)["frames"]
    assert (frames[0]["generation"], frames[-1]["evaluations"]) == (1, 150_000)
    assert (tmp_path / "replay.html").stat().st_size < 3_000_000


SUBJECTS = [
    ("4x6", "ga:budget=900"),
    ("4x6", "knuth"),
    ("rastrigin:length=4", "de:budget=600"),
    ("zdt1:length=4", "nsga-ii:budget=600"),
    ("tsp:file=tour.tsp", "ga:budget=600"),
    (evomind.Problem(lambda code: np.inf, 3), "one-plus-one:budget=40"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("subject", "solver"), SUBJECTS, ids=str)
def test_every_kind_of_run_plays_as_a_gif_and_by_keyboard(subject, solver, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tour.tsp").write_text(TOUR)
    if subject == "4x6":
        subject = evomind.Game(4, 6, symbols=["<b>&lt", *"BCDEF"])
    replay = evomind.replay(subject, solver)
    with Image.open(replay.save("replay.gif")) as animation:
        assert animation.n_frames > 1
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    page = replay.save("replay.html")
    page.write_text(page.read_text(encoding="utf-8") + DRIVER, encoding="utf-8")
    flags = "--headless --disable-gpu --disable-background-networking --disable-component-update"
    flags += " --no-first-run --disable-sync --window-size=360,700 --virtual-time-budget=4000"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [CHROMIUM, *flags.split(), f"--user-data-dir={tmp_path}/profile", "--dump-dom"]
    shown = subprocess.run(
        [*command, page.resolve().as_uri()], capture_output=True, text=True, check=True
    )
    state = json.loads(unescape(re.search(r"<title>(.*?)</title>", shown.stdout)[1]))
    stepped, _, end, start, _, played = state["said"]
    assert re.search(r"(Solved in|Ended after) [\d,]+ (guess|evaluation)", end)
    assert stepped != start != played
    assert not state["overflows"]
    assert not state["injected"]


def test_the_command_writes_a_replay_and_refuses_other_files(cli, tmp_path):
    page = tmp_path / "run.html"
    assert cli("solve", "--problem", "onemax:length=9", "--replay", page).status == 0
    assert "ga on onemax" in page.read_text(encoding="utf-8")
    assert "a .html or a .gif" in cli("solve", "--replay", tmp_path / "game.mp4").err
    assert "not to a problem" in cli("solve", "--problem", "onemax", "--secret", "1").err
    assert "--game applies" in cli("solve", "--problem", "onemax", "--game", "4x6").err
