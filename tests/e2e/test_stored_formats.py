"""What a release stored opens in every later one. stored/N is a user's data in format N."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from support.function_server import call
from support.scripted_server import run, say
from support.stored_tests import query

STORED = Path(__file__).parent / "stored"


def restore(app, number):
    stored = STORED / str(number)
    shutil.copytree(stored, app.data, ignore=shutil.ignore_patterns("*.sql"))
    with closing(sqlite3.connect(app.data / "sandtally.db")) as database:
        database.executescript((stored / "sandtally.sql").read_text())


def test_every_format_has_a_sample(app):
    app.run("history")

    [(current,)] = query(app, "PRAGMA user_version")

    assert sorted(int(folder.name) for folder in STORED.iterdir()) == list(range(1, current + 1))


def test_conversation_goes_on(app, server):
    restore(app, 1)
    server.play(run("print(df['額'].max(), len(open('input/売上.csv').readlines()))"), say("1200"))

    done = app.ask(server, "--continue", "最大は?")

    assert done.results[0]["executionOutput"].split() == ["1200", "3"]
    history = [(message["role"], message["content"]) for message in server.requests[0]["messages"]]
    assert "careful data analyst" in history[0][1] and history[1][1].endswith("合計は?")
    assert history[2] == ("assistant", "足します。") and history[3][1].startswith("2100")
    assert history[4] == ("assistant", "合計は2100です。")


def test_versions_marks_charts_and_repeated_runs_open(app):
    restore(app, 1)

    def export(*words):
        found = json.loads(app.run("history", "--json", *words).stdout.splitlines()[0])
        page = app.home / f"{found['id']}.html"
        assert app.run("export", "--conversation", found["id"], page).status == 0
        return page.read_text()

    assert len(app.run("history", "--json").stdout.splitlines()) == 3
    earlier_version = export("前年")
    assert "not found in any output: 1,111" in earlier_version and "image/png" in earlier_version
    assert "1,111" not in export("1,200です")
    assert "800" in export("2月.csv")


def test_kept_analysis_runs(app):
    restore(app, 1)
    march = app.write("3月.csv", "店,額\n北,5\n南,77\n")

    done = app.run("replay", "--json", "--analysis", "月次", "--attach", march)

    assert (done.status, done.results[0]["executionOutput"].split()[0]) == (0, "77")


def test_chat_keeps_its_version_replies_files_and_documents(app, server):
    restore(app, 2)
    code = "print(yen, tables['単価.csv']['単価'].sum())"
    server.play(run(code), call("search_documents", query="reports"), say("金曜日です。"))

    done = app.ask(server, "--continue", "締め切りは?")

    assert done.results[0]["executionOutput"].split() == ["151.25", "600"]
    assert "[rules.pdf, p. 1]" in server.last_message() and "Fridays" in server.last_message()
    assert server.requests[0]["messages"][0]["content"].endswith("円で答える。")
    assert "rate" in [tool["function"]["name"] for tool in server.requests[0]["tools"]]


def test_citation_opens_and_test_chats_stay_hidden(app):
    restore(app, 2)
    page = app.home / "chat.html"

    assert app.run("export", page).status == 0

    assert "Add a handling fee of 8% to sales." in page.read_text()
    assert len(app.run("history", "--json").stdout.splitlines()) == 1


def test_alias_and_tests_run(app, server):
    restore(app, 2)
    server.play(
        run("print(df['額'].sum())"), say("2100"), run("print(df['額'].max())"), say("1200")
    )

    assert app.run("test", "営業:本番", *server.options).status == 0

    assert server.requests[0]["messages"][0]["content"].endswith("円で答える。")


def test_stored_run_opens(app, window, server):
    restore(app, 2)
    window.start(*server.options)
    assert window.read("Instructions") == "ドルで答える。"

    window.keys("ctrl+t")
    window.press(re.compile("^Open the run of"))

    window.find(re.compile("^最大は.*Test failed", re.S))
