"""MCP servers, and what becomes of a function's result. The data is synthetic."""

import datetime
import json
import subprocess
from pathlib import Path

import nbclient
import nbformat
import pytest
from support.app import ROOT, wait_until
from support.scripted_server import Reply, run, say

SDK = ROOT / "_build/mcp/bin"
JANUARY = "shop,dollars\nNorth,100\nSouth,250\n"
FEBRUARY = "shop,dollars\nNorth,7\nSouth,3\n"
SHOW_INPUT = "import os; print(sorted(os.listdir('input')))"


def call(name, **arguments):
    return Reply(calls=[(name, arguments)])


def reply_with(value):
    result = json.dumps({"content": [], "structuredContent": value})
    return call("raw", members=f'"result":{result}')


def write_agent(app, python, script, names, *arguments, **group):
    words = [str(ROOT / "tests/support" / script), *arguments]
    schema = {"type": "object", "properties": {}, "additionalProperties": True}
    functions = [
        {"name": name, "requireConfirmation": "DISABLED", "inputSchema": schema} for name in names
    ]
    group |= {
        "actionGroupName": "market",
        "actionGroupExecutor": {
            "mcp": {"command": str(python), "args": words, "env": {"LOG": "calls.log"}}
        },
        "functionSchema": {"functions": functions},
    }
    return "--agent", app.write("a.json", json.dumps({"agentName": "A", "actionGroups": [group]}))


def fake_agent(app, *arguments):
    return write_agent(app, "/usr/bin/python3", "fake_mcp_server.py", ["raw", "child"], *arguments)


def read_log(app):
    return (app.home / "calls.log").read_text()


def printed(outcome):
    return [result["executionOutput"].strip() for result in outcome.results]


def test_a_server_on_the_official_sdk(app, server):
    if not (SDK / "mcp").exists():
        pytest.skip("needs the MCP SDK that build-aux/test installs")
    names = ["rates", "table", "picture", "fail", "slow"]
    agent = write_agent(app, SDK / "python3", "sdk_mcp_server.py", names)
    server.play(
        call("rates", currencies=["USD", "EUR"]),
        call("table"),
        call("picture"),
        call("fail"),
        call("rates", currencies=5),
        run(
            "import json; rates = json.load(open('input/rates-1.json'))['result']\n"
            "print(rates[1], pd.read_csv('input/table-1.txt')['目標'].sum())"
        ),
        call("slow"),
    )
    process = app.start("ask", "--json", *server.options, *agent, "Rates?")
    wait_until(lambda: process.poll() is not None or len(server.requests) == 7)
    wait_until(lambda: process.poll() is not None or "slow" in read_log(app))
    process.terminate()
    app.finish(process)

    told = [server.last_message(number) for number in range(1, 7)]
    assert '{"currency":"USD","yen":151.37}' in told[0]
    assert told[1].startswith("店舗,目標\n天神,120")
    assert told[2].startswith("The logo:\n[Not passed on: image image/png]")
    assert "The market is closed" in told[3] and "currencies" in told[4]
    assert told[5] == "{'currency': 'EUR', 'yen': 151.37} 120\n"
    wait_until(lambda: read_log(app) == "rates\nslow\ncancelled\n")


def test_a_server_and_its_children_end_when_the_app_is_killed(app, server):
    waiting = say("…", fault="hang")
    server.play(call("child"), waiting)
    process = app.start("ask", *server.options, *fake_agent(app, "stubborn"), "Go")
    wait_until(lambda: len(server.requests) == 2)
    places = [
        Path(f"/proc/{text.split()[0]}/cwd") for text in (read_log(app), server.last_message())
    ]
    assert all(place.exists() for place in places)

    process.kill()
    process.communicate()
    waiting.release.set()
    wait_until(lambda: not any(place.exists() for place in places))


def check_exports(app):
    app.env["LSAN_OPTIONS"] = f"print_suppressions=0:suppressions={ROOT}/tests/unit/leaks.supp"
    for name in ("chat.html", "chat.pdf", "chat.ipynb"):
        assert app.run("export", name).status == 0
    pdf = subprocess.check_output(["pdftotext", app.home / "chat.pdf", "-"], text=True)
    notebook = nbformat.read(app.home / "chat.ipynb", nbformat.NO_CONVERT)
    prose = "".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    for text in (pdf, prose, (app.home / "chat.html").read_text()):
        assert "raw, of the action group “market”" in text and "members: " in text
        assert "151.37}" in text and "fake_mcp_server" not in text

    nbclient.execute(notebook, cwd=app.home, timeout=170)
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return "".join(output.get("text", "") for output in outputs).splitlines()


def test_a_result_outlives_its_call(app, server):
    agent = fake_agent(app)
    server.play(
        reply_with({"yen": 151.37}),
        run(
            "import glob, json, os; seen = glob.glob('input/*.json')\n"
            "rate = json.load(open(seen[0]))['yen']\n"
            "print(seen, os.access(seen[0], os.W_OK), round(df.dollars.sum() * rate))"
        ),
        reply_with({"fee": 275}),
        run("print(df.dollars.sum() + 275)"),
        say("Done."),
    )
    first = app.ask(server, *agent, "--attach", app.write("jan.csv", JANUARY), "In yen?")
    lines = ["['input/raw-1.json'] False 52980", "625"]
    assert printed(first) == lines
    assert check_exports(app) == [lines[0].replace("False", "True"), lines[1]]

    # The rebuilt step sees only the result that it saw then.
    server.play(run(f"print(seen, rate); {SHOW_INPUT}"), *[say("Done.")] * 2)
    namesake = app.write("raw-1.json", "[]")
    reopened = app.ask(server, *agent, "--continue", "--attach", namesake, "And now?")
    assert reopened.notices("rebuilt") and not reopened.notices("rebuild-warning")
    assert printed(reopened) == [
        "['input/raw-1.json'] 151.37\n['jan.csv', 'raw-1 (2).json', 'raw-1.json', 'raw-2.json']"
    ]

    for name in ("feb.csv", "mar.csv"):
        again = app.run("replay", "--json", "--attach", app.write(name, FEBRUARY))
        assert printed(again)[:2] == ["['input/raw-1.json'] False 1514", "285"], again.stderr
        warnings = "\n".join(again.notices("replay-warning"))
        days = [datetime.date.today() - datetime.timedelta(days=n) for n in (0, 1)]
        assert any(
            f"Step 1 uses the result that the function “raw” gave on {day}" in warnings
            for day in days
        )
        assert "step 2 has figures that came from a function or a document" in warnings
        assert ": 275." in warnings and "No function is called" in again.notices("replay")[0]
    assert read_log(app).count("tools/call") == 2

    # A new call takes no name that the repeated steps use.
    server.script.clear()
    server.play(reply_with({"yen": 160}), run(f"print(rate); {SHOW_INPUT}"), say("Done."))
    continued = app.ask(server, *agent, "--continue", "And today?")
    assert "input/raw-2.json" in server.last_message(-2)
    assert printed(continued)[0].startswith("151.37\n")


def test_reading_a_result_is_not_reading_the_attachment(app, server):
    read = "import json; rate = json.load(open('input/raw-1.json'))['yen']\n"
    server.play(
        reply_with({"yen": 150}), run(read + "print(sum([100, 250]) * rate)"), *[say("52500.")] * 2
    )
    typed = app.ask(server, *fake_agent(app), "--attach", app.write("jan.csv", JANUARY), "Total?")
    assert typed.notices("attachment-unread")
