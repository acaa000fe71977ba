"""Nothing that was shown is lost. tests/bench/durability.py does the same many more times."""

import json
import os
import random
import resource
import signal
import sqlite3
from contextlib import closing

import pytest
from support import durability
from support.scripted_server import run, say

SOME_WRITE = "REPLACE INTO settings VALUES ('a', 'b')"


@pytest.fixture
def analyst():
    server = durability.Analyst()
    yield server
    server.close()


@pytest.mark.parametrize("seed", [1, 5])
def test_killed(app, analyst, seed):
    moment = random.Random(seed)

    outcome = durability.kill_analysis(app, analyst, moment.randint(1, 12), moment.random() / 100)

    assert outcome.status == -signal.SIGKILL
    durability.check_goes_on(app, analyst, durability.check_nothing_lost(app, outcome))


def test_full_disk(analyst, server):
    with closing(durability.SmallDiskApp()) as app:
        if not app.is_mounted:
            pytest.skip("needs the right to mount")
        assert "disk is full" in durability.check_full_disk(app, analyst, 600_000)

        # There is room for the file, but not for the copy that is kept.
        server.play(run("open('big.bin', 'wb').write(bytes(4_000_000))"), say("Here it is."))
        outcome = app.ask(server, "A big file, please")
        assert outcome.notices("disk-warning") and not outcome.files
        assert "Not given to the user: big.bin" in server.last_message()


def test_file_size_limit_then_history(app, server):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    agent = app.write("agent.json", '{"agentName": "Talker", "codeInterpreter": false}')
    options = ["--agent", agent, "--context", 1_000_000]
    server.play(say("ｶﾞｽの売上です"), say("Again."), say("Room again."))
    first = app.ask(server, *options, "One")
    questions = ["Two", "長い質問。" * 8000]
    process = app.start(
        "ask", "--continue", *server.options, *options, *questions, preexec_fn=limit
    )
    refused = app.finish(process)

    assert (refused.status, refused.stdout) == (1, "Again.\n") and "disk is full" in refused.stderr
    assert app.ask(server, *options, "--continue", "Three").answers == ["Room again."]
    assert "Again." in server.bodies[-1]
    hit = json.loads(app.run("history", "--json", "ガス", "ROOM").stdout)
    assert (hit["id"], hit["passage"]) == (first.events("trace")[0]["sessionId"], "ｶﾞｽの売上です")


def overwrite_header(path):
    with path.open("r+b") as file:
        file.write(bytes(100))


@pytest.mark.parametrize(
    ("harm", "statement", "message"),
    [
        (overwrite_header, SOME_WRITE, "is damaged"),
        (durability.damage_pages, SOME_WRITE, "is damaged"),
        (lambda path: os.truncate(path, 0), SOME_WRITE, "is damaged"),
        (lambda path: None, "PRAGMA user_version = 999", "newer Sandtally"),
    ],
    ids=["header", "table", "emptied", "newer"],
)
def test_damaged_or_newer_is_left_with_its_log(app, server, harm, statement, message):
    path = app.data / "sandtally.db"
    app.run("history")
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(statement)
        as_after_a_crash = durability.read_database(app)
    for name, content in as_after_a_crash.items():
        (app.data / name).write_bytes(content)
    harm(path)
    before = durability.read_database(app)

    for outcome in (app.run("history"), app.ask(server, "Hello")):
        assert outcome.status == 1 and message in outcome.stderr
    assert before["sandtally.db-wal"] and durability.read_database(app) == before
