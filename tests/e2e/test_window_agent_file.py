"""An agent comes in from a file, gets other files, and goes out again, in the real window."""

import json

from support.accessibility import unnamed_controls
from support.scripted_server import MODEL, say

PRICES = "item,price\ntea,300\n"
NEW_PRICES = "item,price\ntea,320\n"


def choose_import(window, path):
    window.press("Agents")
    window.press("Import…")
    window.choose_file("Choose an agent file", path)


def test_import_change_files_and_export(window, server, app):
    app.env["OPENAI_API_KEY"] = "SYNTHETICKEY"
    app.folder("in")
    app.write("in/prices.csv", PRICES)
    app.write("in/orders.csv", "item,count\ntea,2\n")
    fields = {
        "agentName": "Data analyst",
        "description": "<b>Tea</b> & cake",
        "modelEndpoint": server.endpoint,
        "foundationModel": MODEL,
        "files": ["prices.csv"],
        "tests": [{"prompt": "Total?", "files": ["orders.csv"], "expect": [{"number": 600}]}],
        "colour": "green",
    }
    window.start()
    choose_import(window, app.write("in/bad.json", json.dumps({**fields, "tests": [{}]})))
    window.wait_for_text("tests[0].prompt is missing.")
    window.keys("Escape")

    choose_import(window, app.write("in/shop.json", json.dumps(fields)))
    window.wait_for_text("“colour”, which Sandtally does not know")
    for shown in ("Data analyst 2", "<b>Tea</b> & cake", server.endpoint, "orders.csv", "1 test"):
        assert shown in window.text()
    assert not (app.data / "assets").exists() and not server.requests
    assert unnamed_controls(window.root) == []
    window.press("Import")
    window.wait(lambda: window.read("Name") == "Data analyst 2")

    # The server takes only a request without a key.
    server.key = ""
    server.play(say("Hello."), say("Hello again."))
    window.ask("Hello")
    window.wait_for_text("Hello.")
    window.press("Versions")
    window.press("Publish")
    window.find("More for version 1")
    window.keys("Escape")

    window.press("Add files to the agent")
    window.choose_file("Add files to the agent", app.write("prices.csv", NEW_PRICES))
    window.wait_for_text("Replaced 1 file of the same name")
    window.press("Remove prices.csv from the agent")
    window.wait_for_text("Removed “prices.csv”")
    window.press("Undo")
    window.wait_for_text("Every chat gets 1 file")
    window.press("Prepare")
    window.find("Prepared")
    window.ask("Hello again")
    window.wait_for_text("Hello again.")
    assert "320" in server.last_message()
    assert len(list(app.data.glob("conversations/*/files/*/original"))) == 2

    out = app.folder("out")
    window.press("Versions")
    window.press("More for version 1")
    window.press("Export…")
    window.choose_file("Choose where to put the agent’s folder", out)
    window.wait_for_text("Exported as “Data analyst 2 v1”")
    exported = json.loads((out / "Data analyst 2 v1/Data analyst 2 v1.json").read_text())
    assert (exported["files"], exported["tests"]) == (fields["files"], fields["tests"])
    assert (out / "Data analyst 2 v1/prices.csv").read_text() == PRICES

    window.press("Agents")
    window.press("New from an example")
    window.press("売上レポート")
    window.wait(lambda: "前年同月比" in window.read("Instructions"))
    window.press("Agents")
    window.press("Export…")
    window.choose_file("Save file", out / "report.json", save=True)
    window.wait_for_text("Exported as “report.json”")
    assert json.loads((out / "report.json").read_text())["agentName"] == "売上レポート"
