"""Ending `ask` badly, and checking that what it had shown is still stored."""

import json
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

from support.app import App, Outcome
from support.scripted_server import ScriptedServer, run, say

PAGE_BYTES = 4096
TABLE = "品名,額\n" + "".join(f"品{number},{number}\n" for number in range(1, 2001))
TOTAL = "2001000"


class Analyst(ScriptedServer):
    """Answers every question with one step that makes a file. It has no script to fall out of."""

    def next_reply(self, body, request):
        if request["messages"][-1]["role"] == "tool":
            return say(f"合計は{TOTAL}です。")
        name = f"out-{len(request['messages'])}.csv"
        return run(f"df.to_csv('{name}')\nprint(df['額'].sum())", "足します。")


class SmallDiskApp(App):
    """Its data is on a tmpfs in a mount namespace of its own. That needs root."""

    SIZE = 8 << 20

    def __init__(self):
        super().__init__()
        self.mount_point = self.data
        self.mount_point.mkdir(parents=True)
        script = f'mount -t tmpfs -o size={self.SIZE} none "$0" && echo && exec cat'
        self.holder = subprocess.Popen(
            ["unshare", "--mount", "sh", "-c", script, self.mount_point],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.is_mounted = bool(self.holder.stdout.readline())
        self.data = Path(f"/proc/{self.holder.pid}/root{self.mount_point}")

    @property
    def command(self):
        return ["nsenter", f"--target={self.holder.pid}", "--mount", "--wd=/", self.program]

    def leave_free(self, n_bytes):
        (self.data / "filler").write_bytes(bytes(shutil.disk_usage(self.data).free - n_bytes))

    def make_room(self):
        (self.data / "filler").unlink()

    def close(self):
        self.holder.communicate()
        super().close()


def read_database(app):
    """Its file and its log. The third file, -shm, is only an index that SQLite makes anew."""
    paths = (app.data / name for name in ("sandtally.db", "sandtally.db-wal"))
    return {path.name: path.read_bytes() for path in paths if path.exists()}


def damage_pages(path):
    """The first table's page: damage to one that the log replaces would do no harm."""
    with path.open("r+b") as file:
        file.seek(PAGE_BYTES)
        file.write(b"\xa5" * PAGE_BYTES)


def read_events(app, conversation):
    """From a copy, so that any recovery is left to the program."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in read_database(app).items():
            (Path(folder) / name).write_bytes(content)
        with closing(sqlite3.connect(Path(folder) / "sandtally.db")) as database:
            query = "SELECT kind, fields FROM events WHERE conversation_id = ? ORDER BY position"
            return [
                (kind, json.loads(text)) for kind, text in database.execute(query, [conversation])
            ]


def start_analysis(app, server):
    table = Path(tempfile.mkdtemp(dir=app.home)) / "売上.csv"
    table.write_text(TABLE)
    return app.start("ask", "--json", *server.options, "--attach", table, "合計は?", "もう一度")


def kill_analysis(app, server, n_lines, delay_s):
    """Sends SIGKILL that long after it has printed that many lines."""
    with start_analysis(app, server) as process:
        shown = b"".join(process.stdout.buffer.readline() for _ in range(n_lines))
        time.sleep(delay_s)
        process.kill()
        shown += process.stdout.buffer.read()
    whole_lines = shown[: shown.rfind(b"\n") + 1].decode()
    return Outcome(subprocess.CompletedProcess([], process.returncode, whole_lines, ""))


def check_nothing_lost(app, outcome):
    """Gives the conversation's ID, or None if nothing of it was shown."""
    if not outcome.events("trace"):
        return None
    conversation = outcome.events("trace")[0]["sessionId"]
    events = read_events(app, conversation)
    folder = app.data / "conversations" / conversation

    def stored(kind):
        return [fields for found, fields in events if found == kind]

    def check(shown, kept):
        assert shown == kept[: len(shown)], (shown, kept)

    bodies = [b""]
    for request in stored("request"):
        bodies.append(bodies[-1][: request["shared"]] + request["rest"].encode())
    check([seen["text"].encode() for seen in outcome.traces("modelInvocationInput")], bodies[1:])
    check(
        [seen["rawResponse"]["content"] for seen in outcome.traces("modelInvocationOutput")],
        [reply["text"] for reply in stored("reply")],
    )
    check(
        [seen["text"] for seen in outcome.traces("rationale")],
        [rationale["text"] for rationale in stored("rationale")],
    )
    check(
        [seen["codeInterpreterInvocationInput"] for seen in outcome.traces("invocationInput")],
        [call["arguments"] for call in stored("call")],
    )
    check(
        [seen["executionOutput"] for seen in outcome.results],
        [result.get("output", "") for result in stored("result")],
    )
    check(outcome.answers, [answer["text"] for answer in stored("answer")])
    check(
        [seen["text"] for seen in outcome.events("notice")],
        [notice["text"] for notice in stored("notice")],
    )

    files = [(file["name"], (folder / file["path"]).read_bytes()) for file in stored("file")]
    check([name for seen in outcome.results for name in seen["files"]], [name for name, _ in files])
    check(outcome.files, files)
    assert [len(content) for _, content in files] == [file["size"] for file in stored("file")]
    assert (folder / stored("attachment")[0]["path"]).read_text() == TABLE
    return conversation


def check_goes_on(app, server, conversation):
    """With None, it is a new conversation that must work."""
    if conversation:
        outcome = app.ask(server, "--continue", "続けて")
        assert outcome.events("trace")[0]["sessionId"] == conversation, outcome.stderr
    else:
        outcome = app.finish(start_analysis(app, server))
    assert outcome.status == 0, outcome.stderr
    assert outcome.results[-1]["executionOutput"].split() == [TOTAL], outcome.results


def check_full_disk(app, server, free_bytes):
    """Gives the last thing that the user was told."""
    app.leave_free(free_bytes)
    outcome = app.finish(start_analysis(app, server))
    app.make_room()
    if outcome.status != 0:
        assert "disk is full" in outcome.stderr, outcome.stderr
    check_goes_on(app, server, check_nothing_lost(app, outcome))
    return outcome.stderr.strip().split("\n")[-1]
