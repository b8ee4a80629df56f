import io

from evomind.core.progress import Lines


def lines_of(reports, compiling=0):
    log, now = io.StringIO(), [0]
    report = Lines("games", log, lambda: max(0, now[0] - compiling), lambda: now[0])
    for now[0], done in reports:
        report(done, 2000)
    return log.getvalue().splitlines()


def test_lines_come_at_growing_intervals_and_the_pace_is_this_sittings():
    lines = lines_of((second, 1000 + second) for second in range(201))
    assert lines[0] == "games: 1,010 of 2,000 after 0:00:10, about 16 minutes left"
    times = [line.split()[5].rstrip(",") for line in lines]
    assert times == ["0:00:10", "0:00:20", "0:00:40", "0:01:20", "0:02:20", "0:03:20"]


def test_short_work_is_silent_and_stalled_work_has_no_estimate():
    assert lines_of([(0, 0), (9, 2000)]) == []
    assert lines_of([(0, 5), (11, 5)]) == ["games: 5 of 2,000 after 0:00:11"]
    assert lines_of([(0, 0), (21, 1)]) == ["games: 1 of 2,000 after 0:00:21"]  # too early to tell


def test_compiling_is_no_part_of_the_pace():
    (line,) = lines_of([(0, 0), (130, 1000)], compiling=125)
    assert line.endswith("after 0:02:10, about 5 s left")
