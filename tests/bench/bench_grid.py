"""The grid of the Tests page: opening and scrolling it, as it grows."""

import contextlib
import json
import time

from bench_window import N_OPENINGS, STALL_MS, Probed, medians, new_home, timed
from conversations import open_database
from measuring import Figure, compile_targets
from support.app import PROGRAM
from support.desktop import Desktop
from support.scripted_server import ScriptedServer
from support.stored_tests import store_tests

SIZES = (20, 100, 1000)
TITLES = ["Version 1", "Version 2", "Version 3"]
PROMPTS = ["What were the sales of store {}, month by month?", "店舗{}の売上を月ごとに集計して"]
OUTCOMES = ["passed"] * 8 + ["failed", "failed", "error"]
N_SCROLLS = 60
FILLING_S = 3


def make_result(slot):
    outcome = OUTCOMES[slot % len(OUTCOMES)]
    verdicts = [{"passed": outcome == "passed", "text": f"A synthetic verdict, number {slot}."}]
    figures = {"steps": 1 + slot % 4, "durationMs": 900 + slot * 37, "inputTokens": 1000 + slot}
    return outcome, json.dumps({"outcome": outcome, "verdicts": verdicts, **figures})


def store_run(app, n_tests):
    tests = [{"prompt": PROMPTS[number % 2].format(number)} for number in range(n_tests)]
    store_tests(app, *tests)
    plan = {
        "tests": [{"id": f"t{number}", "test": test} for number, test in enumerate(tests)],
        "columns": [{"title": title, "agent": '{"agentName": "Sales"}'} for title in TITLES],
        "repetitions": 1,
    }
    outline = {"titles": TITLES, "tests": n_tests, "repetitions": 1}
    with open_database(app) as database:
        database.execute(
            "INSERT INTO runs VALUES ('bench', 'data-analyst', 0, 0, ?, ?)",
            (json.dumps(outline), json.dumps(plan)),
        )
        database.executemany(
            "INSERT INTO attempts VALUES ('bench', ?, NULL, ?, ?)",
            ((slot, *make_result(slot)) for slot in range(n_tests * len(TITLES))),
        )


def open_and_scroll(app, server):
    with Probed(app, PROGRAM, *server.options) as window:
        window.tell("tests")
        time.sleep(1)
        opening = window.tell("grid")
        window.tell("stall")
        time.sleep(FILLING_S)
        filling = window.tell("stall")
        return opening, filling, max(window.tell("scroll") for _ in range(N_SCROLLS))


def compare(name, times, size, other, target):
    ours, theirs = times[size], times[other]
    detail = (
        f"{ours.clock_ms:.0f} ms against {theirs.clock_ms:.0f} ms; "
        f"CPU {ours.cpu_ms:.0f} ms against {theirs.cpu_ms:.0f} ms"
    )
    title = f"{name} {size:,} tests by 3 versions, to {other} tests"
    return Figure(title, ours.clock_ms / theirs.clock_ms, "x", target, detail)


def measure():
    compile_targets("bench-window-probe")
    with contextlib.ExitStack() as stack:
        desktop = stack.enter_context(contextlib.closing(Desktop()))
        server = stack.enter_context(contextlib.closing(ScriptedServer()))
        apps = {size: stack.enter_context(new_home(desktop)) for size in SIZES}
        for size, app in apps.items():
            store_run(app, size)
        rounds = [
            {size: open_and_scroll(app, server) for size, app in apps.items()}
            for _ in range(N_OPENINGS)
        ]

    opening, filling, frame = (
        {size: medians(taken[size][part] for taken in rounds) for size in SIZES}
        for part in range(3)
    )
    yield compare("Opening", opening, 100, 20, 1.5)
    yield compare("Opening", opening, 1000, 100, 3)
    yield timed("Longest stall while the rest of 100 tests come in", filling[100], STALL_MS)
    yield compare("Longest frame while scrolling", frame, 100, 20, 1.5)
    yield compare("Longest frame while scrolling", frame, 1000, 20, 2)
