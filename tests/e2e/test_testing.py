"""sandtally test: an agent's tests from the command line."""

import contextlib
import json
import signal
import sqlite3
from xml.etree import ElementTree

import pytest
from support.app import ROOT, wait_until
from support.scripted_server import Refusal, run, say
from support.stored_tests import query, store_tests

SALES = "region,amount\nEast,40\nWest,2\n"
REFUSED = Refusal(400, "no such model")


def write_agent(app, *tests, name="agent.json", **fields):
    """It runs no code unless it is told to, which saves starting a sandbox."""
    agent = {"agentName": "Sales", "codeInterpreter": False, "tests": tests, **fields}
    return app.write(name, json.dumps(agent)).name


def asking(prompt, **fields):
    return {"prompt": prompt, "expect": [{"text": "yes"}], **fields}


def report_of(app, server, *arguments):
    outcome = app.run("test", "--json", *server.options, *arguments)
    assert outcome.stdout, outcome.stderr
    return outcome.status, json.loads(outcome.stdout)


def outcomes(report):
    return [test["outcome"] for test in report["tests"]]


def reason(test):
    return test["attempts"][0]["verdicts"][0]["text"]


def assert_history_is_empty(app):
    assert app.run("history").stdout == ""


def test_an_agent_file_with_a_table_passes_in_fresh_sandboxes(app, server):
    app.write("sales.csv", SALES)
    test = {"prompt": "Total?", "files": ["sales.csv"], "expect": [{"number": 42}]}
    function = {
        "name": "rate",
        "description": "...",
        "requireConfirmation": "DISABLED",
        "parameters": {"currency": {"type": "string", "required": True}},
    }
    group = {
        "actionGroupName": "rates",
        "actionGroupExecutor": {"url": server.endpoint},
        "functionSchema": {"functions": [function]},
    }
    agent = {"agentName": "Sales", "instruction": "...", "tests": [test], "actionGroups": [group]}
    app.write("agent.json", json.dumps(agent))
    code = (
        "import os\nprint('left' in dir(), os.path.exists('left.txt'), df.amount.sum())\n"
        "left = open('left.txt', 'w').write('behind')"
    )
    server.play(*[run(code), say("It is 42.")] * 2)

    status, report = report_of(app, server, "agent.json", "--repeat", 2)

    assert (status, report["outcome"], report["repetitions"]) == (0, "passed", 2)
    assert all("False False 42" in server.last_message(request) for request in (1, 3))
    assert len(server.requests[2]["messages"]) == len(server.requests[0]["messages"])
    assert (report["agent"]["passRate"], report["agent"]["meanTokens"]) == (1, 240)

    kept = app.data / "conversations"
    assert len({path.stat().st_ino for path in kept.rglob("*.csv")}) == 1
    assert_history_is_empty(app)
    assert app.run("history", "Total").stdout == ""
    assert app.ask(server, "--continue", "And?").status == 2
    chat = report["tests"][0]["attempts"][0]["conversationId"]
    assert app.run("export", "--conversation", chat, "chat.html").status == 0
    assert "Total?" in (app.home / "chat.html").read_text()


def test_failures_and_errors_are_told_apart_in_text_and_junit(app, server):
    odd = 'A <b> & "c" ]]> \x1b[31m\x01\uffff 売上'
    agent = write_agent(
        app,
        asking("One", name=odd),
        asking("Two", name=odd),
        asking("Three"),
        asking("Four", earlier=[{"prompt": "Before"}]),
        asking("Five"),
    )
    server.play(say("Yes."), say("No."), Refusal(400, "<no> & \x02 model"), REFUSED)
    server.play(run("1"), run("2"))

    outcome = app.run("test", agent, *server.options, "--max-steps", 1, "--junit", "out/junit.xml")

    assert outcome.status == 1
    lines = outcome.stdout.splitlines()
    marks = [line.split()[0] for line in lines if line[:1].isupper()]
    assert marks == ["PASS", "FAIL", "ERROR", "ERROR", "FAIL"]
    assert "agent.json: 1 passed, 2 failed, 2 errors" in lines
    assert "\x1b" not in outcome.stdout
    suite = ElementTree.parse(app.home / "out/junit.xml").find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["5", "2", "2"]
    kinds = [[child.tag for child in case] for case in suite]
    assert kinds == [[], ["failure"], ["error"], ["error"], ["failure"]]
    name = 'A <b> & "c" ]]> [31m\ufffd 売上'
    assert [case.get("name") for case in suite[:2]] == [name, f"{name} (2)"]
    assert "<no> &" in suite[2][0].get("message")
    assert suite[3][0].text.startswith("Earlier question 1 got no answer.")
    assert "limit of 1 step" in suite[4][0].get("message")


def test_a_reply_that_is_empty_or_too_long_is_the_agents_failure(app, server):
    agent = write_agent(app, *(asking(prompt) for prompt in "ABCDE"), instructions="Misspelt.")
    too_long = say("Yes, and", finish="length")
    server.insists = False
    server.play(too_long, say(""), too_long, say("It is 987."), too_long, say("Yes."))

    outcome = app.run("test", agent, *server.options)

    assert "agent.json: 1 passed, 4 failed, 0 errors" in outcome.stdout
    assert outcome.stderr.startswith("Not carried over from the agent file: “instructions”")


def test_files_come_with_their_question_and_are_read_as_saved(app, server):
    app.write("prices.txt", "Tea is cheap.")
    app.write("memo.txt", "Count returns too.")
    app.write("sales.csv", "code,amount\n1,40\n2,2\n")
    app.write("broken.xlsx", "not a workbook")
    readings = [{"choices": {"header_row": 0}}]
    agent = write_agent(
        app,
        asking("Broken", files=[{"path": "broken.xlsx", "use": "chat"}]),
        asking(
            "Second",
            earlier=[{"prompt": "First", "files": [{"path": "memo.txt", "use": "chat"}]}],
            files=[{"path": "sales.csv", "readings": readings}],
        ),
        files=[{"path": "prices.txt", "use": "chat"}],
    )
    server.play(say("Noted."), say("Yes."))

    status, report = report_of(app, server, agent)

    assert (status, outcomes(report)) == (1, ["error", "passed"])
    assert "broken.xlsx" in reason(report["tests"][0])
    first = server.last_message(0)
    assert first.index("Tea is cheap.") < first.index("Count returns too.") < first.index("First")
    assert "sales.csv" not in server.bodies[0]
    attachments = query(app, "SELECT fields FROM events WHERE kind = 'attachment' ORDER BY time_us")
    assert [json.loads(fields)["tables"][0]["rows"] for (fields,) in attachments[-2:]] == [2, 3]


def test_a_missing_sandbox_is_an_error(app, server):
    agent = write_agent(app, asking("One"), codeInterpreter=True)
    app.set_program_path(app.folder("nothing"))

    status, report = report_of(app, server, agent)

    assert (status, outcomes(report), server.requests) == (1, ["error"], [])
    assert report["tests"][0]["attempts"][0]["remedy"] == "sandbox"
    assert "passRate" not in report["agent"]


def test_a_version_is_compared_and_only_the_agent_decides_the_status(app, server):
    store_tests(app, asking("Fell"), asking("Rose"))
    server.play(*(say(word) for word in ("Yes", "No", "Yes", "No", "Yes", "Yes", "No", "Yes")))

    status, report = report_of(app, server, "Sales", "--against", "Sales:1", "--repeat", 2)

    assert (status, outcomes(report)) == (1, ["failed", "passed"])
    assert [test["change"] for test in report["tests"]] == ["worse", "better"]
    assert [report[side]["agentVersion"] for side in ("against", "agent")] == ["1", "DRAFT"]
    instructions = [request["messages"][0]["content"][-3:] for request in server.requests]
    assert instructions == ["Old"] * 4 + ["New"] * 4
    again = app.run("test", "Sales", "--resume", "--junit", "junit.xml", *server.options)
    assert "WORSE  Fell (2/2 → 1/2)" in again.stdout
    assert ElementTree.parse(app.home / "junit.xml").find(".//failure").get("type") == "worse"

    server.play(say("No"), say("No"), say("Yes"), say("Yes"))
    assert report_of(app, server, "Sales", "--against", "Sales:1")[0] == 0
    assert query(app, "SELECT agent_id FROM runs") == [("data-analyst",)] * 2


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_was_cut_short_resumes(app, server, ending):
    agent = write_agent(app, asking("One"), asking("Two"), asking("Three"))
    hanging = say("Well", fault="hang")
    server.play(say("Yes."), hanging)
    process = app.start("test", agent, "--junit", "junit.xml", *server.options)
    wait_until(lambda: len(server.requests) == 2)

    second = app.run("test", agent, "--resume", *server.options)
    assert (second.status, "under way" in second.stderr) == (1, True)
    process.send_signal(ending)
    _, messages = process.communicate(timeout=120)
    hanging.release.set()
    if ending == signal.SIGINT:
        assert (process.returncode, "--resume" in messages) == (1, True)
        assert ElementTree.parse(app.home / "junit.xml").find("testsuite").get("skipped") == "2"
    assert_history_is_empty(app)
    assert app.run("test", agent, "--resume", "--max-steps", 3, *server.options).status == 2

    server.play(say("Yes."), say("Yes."))
    status, report = report_of(app, server, agent, "--resume")

    assert (status, outcomes(report)) == (0, ["passed"] * 3)
    assert [server.last_message(request) for request in (2, 3)] == ["Two", "Three"]
    assert len(query(app, "SELECT id FROM conversations")) == 3


def test_stopping_during_a_step_leaves_nothing_of_that_try(app, server):
    agent = write_agent(app, asking("One"), codeInterpreter=True)
    server.play(run("import time\nopen('begun', 'w').close()\ntime.sleep(100)"))
    process = app.start("test", agent, "--json", *server.options)
    wait_until(lambda: any(app.data.glob("conversations/*/work/begun")))

    process.send_signal(signal.SIGTERM)
    outcome = app.finish(process)

    assert (outcome.status, json.loads(outcome.stdout)["outcome"]) == (1, "pending")
    assert list((app.data / "conversations").iterdir()) == []


def test_a_failing_server_is_left_alone_and_resume_reaches_the_untried(app, server):
    agent = write_agent(app, *(asking(prompt) for prompt in "ABCDE"))
    server.play(REFUSED, REFUSED, REFUSED)

    status, report = report_of(app, server, agent)

    assert (status, outcomes(report), len(server.requests)) == (1, ["error"] * 5, 3)
    assert reason(report["tests"][4]).startswith("Not tried")

    server.play(say("Yes."), say("Yes."), REFUSED, REFUSED, REFUSED)
    assert outcomes(report_of(app, server, agent, "--resume")[1]) == ["error"] * 3 + ["passed"] * 2


def test_deleting_the_agent_ends_its_run_and_leaves_no_chat(app, server):
    def delete_agent(_):
        database = sqlite3.connect(app.data / "sandtally.db")
        with contextlib.closing(database):
            database.executescript("PRAGMA foreign_keys = ON; DELETE FROM agents")
        return say("Yes.")

    store_tests(app, asking("One"), asking("Two"), asking("Three"))
    server.play(say("Yes."), delete_agent)

    outcome = app.run("test", "Sales", *server.options)

    assert (outcome.status, "was deleted" in outcome.stderr, len(server.requests)) == (1, True, 2)
    assert query(app, "SELECT id FROM conversations") == []


def test_one_local_server_answers_every_try(app):
    (app.folder("bin") / "llama-server").symlink_to(ROOT / "tests/support/fake_llama_server.py")
    app.set_program_path(f"{app.home / 'bin'}:{app.env['PATH']}")
    # A server that was started anew would begin again with the first.
    app.write("model.gguf", json.dumps({"replies": ["", "No", "No", "", "Yes", "Yes"]}))
    agent = write_agent(app, asking("One"), asking("Two"))

    outcome = app.run("test", agent, "--against", agent, "--provider=local", "--model=model.gguf")

    assert (outcome.status, "0 worse, 2 better" in outcome.stdout) == (0, True), outcome.stdout
    # Each column's instructions are read ahead, off the clock.
    requests = json.loads((app.home / "model.gguf.seen").read_text())["requests"]
    assert [request["max_tokens"] == 1 for request in requests] == [True, False, False] * 2


@pytest.mark.parametrize(
    ("tests", "arguments", "message"),
    [
        ([], [], "no tests"),
        ([{"prompt": "?", "expect": [{"number": "42"}]}], [], "tests[0].expect[0].number"),
        ([asking("?")], ["another"], "one agent"),
        ([asking("?")], ["--repeat", 0], "--repeat"),
        ([asking("?")], ["--against", "Nobody"], "no agent named"),
        ([asking("?")], ["--junit", "agent.json/junit.xml"], "agent.json"),
    ],
)
def test_bad_usage_runs_nothing(app, server, tests, arguments, message):
    outcome = app.run("test", write_agent(app, *tests), *arguments, *server.options)

    assert (outcome.status, outcome.stdout, server.requests) == (2, "", [])
    assert message in outcome.stderr
