"""Action groups are set up, tried and imported in the real window."""

import json
import shlex
import sys

from support.accessibility import unnamed_controls
from support.app import ROOT
from support.function_server import Raw, respond
from support.stored_tests import query
from support.window import states_of

KEY = "SYNTHETICKEY"
MCP_SERVER = str(ROOT / "tests/support/fake_mcp_server.py")


def fill(window, fields):
    for name, text in fields.items():
        window.set_text(name, text)


def prepared_groups(window, app):
    window.press("Prepare")
    window.find("Prepared")
    agents = [json.loads(text) for (text,) in query(app, "SELECT prepared FROM agents")]
    assert KEY not in str(agents)
    return [group for agent in agents for group in agent.get("actionGroups", [])]


def test_add_a_url_group_and_try_it(window, server, app, functions):
    functions.token = KEY
    window.start(*server.options)
    window.press("Add an action group")
    fill(window, {"Group name": "為替", "Address": "http://rates.example/", "Key (optional)": KEY})
    window.wait_for_text("This address is not encrypted")
    window.set_text("Address", functions.url)
    window.press("Done")
    window.wait_for_text("Give a name of English letters")
    window.keys("Escape")
    window.press("Keep editing")
    window.set_text("Group name", "rates")

    window.press("Add a function")
    window.press("Add a parameter")
    fill(window, {"Function name": "rate", "Parameter name": "currency"})
    assert unnamed_controls(window.root) == []
    window.press("Done")
    window.press("Remove rate")
    window.press("Undo")

    window.press("Try rate")
    window.press("Make the call")
    window.wait_for_text("The function needs this.")
    window.set_text("currency", "USD")
    functions.play(Raw(fault="hang"), respond("<b>151.37</b>"))
    window.press("Make the call")
    window.wait(lambda: functions.events)
    window.press("Cancel")
    window.wait_for_text("Stopped waiting")
    window.press("Close")
    window.wait_until_gone("Make the call")
    window.press("Try rate")
    window.press("Make the call")
    window.wait_for_text("<b>151.37</b>")
    assert [event["parameters"][0]["value"] for event in functions.events] == ["USD"] * 2
    assert unnamed_controls(window.root) == []
    window.press("Close")
    window.press("Done")

    window.press("Edit rates")
    window.find("Forget")
    window.press("MCP server")
    window.set_text("Command", "server 'open")
    window.press("Done")
    window.wait_for_text("close each quotation mark")
    window.press("Cancel")
    window.press("Discard")
    window.press("Remove rates from the agent")
    window.wait_for_text("Removed “rates”")
    window.keys("ctrl+z")
    window.wait_for_text("URL · 1 function")
    [group] = prepared_groups(window, app)
    [function] = group["functionSchema"]["functions"]
    assert group["actionGroupExecutor"] == {"url": functions.url}
    assert function["requireConfirmation"] == "ENABLED"
    assert function["parameters"] == {"currency": {"type": "string", "required": True}}


def test_import_accept_later_and_tick_tools(window, server, app, functions):
    log = app.home / "mcp.log"
    program = {"command": sys.executable, "args": [MCP_SERVER, "a\nb\u202e"]}
    kept = [{"name": name, "requireConfirmation": "DISABLED"} for name in ("first", "echo")]
    tools = {
        "actionGroupName": "tools",
        "actionGroupExecutor": {"mcp": program | {"env": {"LOG": str(log)}}},
        "functionSchema": {"functions": kept},
    }
    fields = {"agentName": "Shared", "actionGroups": [functions.group(), tools]}
    facts = [shlex.join([sys.executable, MCP_SERVER]) + " 'a⟨U+000A⟩b⟨U+202E⟩'", f"LOG={log}"]
    window.start(*server.options)
    window.press("Agents")
    window.press("Import…")
    window.choose_file("Choose an agent file", app.write("agent.json", json.dumps(fields)))
    window.press("Accept “rates”")
    for fact in (*facts, functions.url, "Runs without asking\nfirst, echo"):
        assert fact in window.text()
    window.press("Import")
    window.wait(lambda: window.read("Name") == "Shared")
    states = [group["actionGroupState"] for group in prepared_groups(window, app)]
    assert states == ["ENABLED", "DISABLED"]

    window.press("Edit tools")
    window.press("Start it and list its tools")
    window.wait_for_text("\nVariables\n".join(facts))
    assert not log.exists() and functions.n_requests == 0
    window.press("Cancel")
    window.wait_until_gone("Accept")
    window.press("Try echo")
    window.press("Make the call")
    window.wait_for_text('"name": "echo"')
    window.press("Close")
    window.press("Start it and list its tools")
    window.press("Accept")
    window.wait_for_text("The server no longer has this tool")
    window.tab_to("Use bare")
    window.keys("space")
    assert unnamed_controls(window.root) == []
    window.press("Done")

    window.wait_until_gone("Done")
    window.press("Use tools")
    window.wait_for_text("Runs without asking\nfirst\nAsks before each call\nbare")
    window.press("Cancel")
    window.wait_until_gone("Use tools", lambda node: "checked" in states_of(node))
    window.press("Use tools")
    window.press("Accept")
    window.wait_for_state("Use tools", "checked")
    group = prepared_groups(window, app)[1]
    assert group["actionGroupExecutor"] == tools["actionGroupExecutor"]
    assert group["actionGroupState"] == "ENABLED"
