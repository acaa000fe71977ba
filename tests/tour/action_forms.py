"""The tour's way through the forms of action groups."""

import json
import sys
from contextlib import closing

from support.app import ROOT
from support.function_server import FunctionServer, respond

WORDS = {
    "en": ("Exchange rates from the finance team", "Yen for one unit of a currency", "Such as USD"),
    "ja": ("経理部の為替レート", "通貨 1 単位あたりの円", "USD など"),
}
MCP_SERVER = ROOT / "tests/support/fake_mcp_server.py"


def fill(tour, fields):
    for name, text in fields.items():
        tour.window.set_text(tour.say(name), text)


def press_for(tour, name, item):
    tour.window.press(tour.say(name) % item)


def add_a_url_group(tour, functions):
    about, does, means = WORDS[tour.variant.split("-")[0]]
    tour.press("Add an action group")
    fill(tour, {"Group name": "rates 1", "Address": "http://rates.example/agent"})
    tour.press("Done")
    tour.shoot("group-mistake")
    tour.press("Lambda")
    tour.shoot("lambda")
    tour.press("URL")
    fill(tour, {"Group name": "rates", "What the group is for": about})
    fill(tour, {"Address": "https://rates.example/agent"})
    tour.press("Add a function", "Add a parameter")
    fill(tour, {"Function name": "rate", "What it does": does})
    fill(tour, {"Parameter name": "currency", "What it means": means})
    tour.shoot("function")
    tour.press("Done")
    tour.shoot("group")

    fill(tour, {"Address": functions.url})
    press_for(tour, "Try %s", "rate")
    tour.window.set_text("currency", "USD")
    functions.play(respond('{"currency": "USD", "yen": 151.37}'))
    tour.press("Make the call")
    tour.window.find(tour.say("The function replied"))
    tour.shoot("try")
    tour.press("Close", "Done")
    tour.window.wait_until_gone(tour.say("Done"))
    tour.window.tab_to(tour.say("Edit %s") % "rates")
    tour.shoot("groups")


def import_a_server(tour):
    window = tour.window
    types = {"query": "string", "limit": "integer", "exact": "boolean", "shops": "array"}
    schema = {"properties": {name: {"type": kind} for name, kind in types.items()}}
    tools = [{"name": "first", "inputSchema": schema}, {"name": "retired"}]
    tools[0]["requireConfirmation"] = "DISABLED"
    server = {"command": sys.executable, "args": [str(MCP_SERVER)], "secrets": ["TOKEN"]}
    group = {
        "actionGroupName": "stock",
        "actionGroupExecutor": {"mcp": server | {"env": {"LOG": str(window.app.home / "log")}}},
        "functionSchema": {"functions": tools},
    }
    path = window.app.write(
        "stock.json", json.dumps({"agentName": "Stock", "actionGroups": [group]})
    )
    tour.press("Agents", "Import…")
    window.choose_file(tour.say("Choose an agent file"), path)
    window.tab_to(tour.say("Accept “%s”") % "stock", "shift+Tab")
    tour.shoot("import-group")
    tour.press("Import")
    window.wait_until_gone(tour.say("Import"))
    tour.show_builder()
    tour.visit("group-review", "Accept", tour.say("Use %s") % "stock")

    press_for(tour, "Edit %s", "stock")
    fill(tour, {"New value, if any": "synthetic"})
    tour.shoot("mcp")
    tour.visit("try-types", "Make the call", tour.say("Try %s") % "first")
    tour.press("Start it and list its tools", "Accept")
    window.tab_to(tour.say("Use %s") % "wordy")
    tour.shoot("mcp-tools")
    tour.press("Done", "Save")


def set_up_action_groups(tour):
    tour.show_builder()
    with closing(FunctionServer()) as functions:
        add_a_url_group(tour, functions)
    tour.press("Save")
    import_a_server(tour)
