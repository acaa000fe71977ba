"""From a document to a cited answer, on the command line and in the real window."""

import json
import re

import pytest
from support.accessibility import unnamed_controls
from support.office import pdf
from support.scripted_server import Reply, say

TAXIS = "Taxis are refunded up to 80 euros <b>a day</b>."
TRAVEL = pdf("Welcome.", "", TAXIS)
SEARCH = Reply("", [("search_documents", {"query": "taxis"})])


def test_sources_in_ask_and_in_exports(app, server):
    bedrock = pytest.importorskip("support.bedrock_server")
    app.write("travel.pdf", TRAVEL)
    fields = {"agentName": "Office", "codeInterpreter": False, "documents": ["travel.pdf"]}
    agent = ("--agent", app.write("agent.json", json.dumps(fields)))
    answer = "タクシー:\n\n- Up to 80 euros.\n- Yes [travel.pdf, p. 3].\n- No [travel.pdf, p. 2]."

    server.play(SEARCH, say(answer))
    outcome = app.ask(server, *agent, "Taxis?")
    [chunk], [finding] = outcome.events("chunk"), outcome.notices("unsupported-citation")
    assert finding.endswith(": travel.pdf, p. 2")
    api = bedrock.loaders.Loader().load_service_model("bedrock-agent-runtime", "service-2")
    bedrock.check_shape(chunk, bedrock.model.ServiceModel(api).shape_for("PayloadPart"))
    for citation, line in zip(
        chunk["attribution"]["citations"], answer.split("\n")[2:4], strict=True
    ):
        part = citation["generatedResponsePart"]["textResponsePart"]
        assert answer[part["span"]["start"] : part["span"]["end"] + 1] == part["text"] == line
        assert [found["content"]["text"] for found in citation["retrievedReferences"]] == [TAXIS]

    assert app.run("export", "chat.html").status == 0
    page = (app.home / "chat.html").read_text()
    assert "<mark>travel.pdf, p. 2⚠" in page
    assert re.search("Sources</p>\n.*travel.pdf, p. 3\nTaxis .* &lt;b&gt;a day", page)

    server.play(SEARCH, say("They are."))
    plain = app.run("ask", *server.options, *agent, "Are taxis refunded?")
    assert plain.stdout == "They are.\n\nRead by the agent, but not cited:\n- travel.pdf, p. 3\n"


def test_add_a_document_ask_and_open_the_citation(window, server, app):
    def close_passage(title):
        assert TAXIS in window.text(window.find(title))
        assert unnamed_controls(window.root) == []
        window.keys("Escape")
        window.wait_until_gone(title)

    folder = app.folder("documents")
    app.write("documents/a.xlsx", "PK")
    app.write("documents/travel.pdf", TRAVEL)
    window.start(*server.options)
    window.press("Add documents")
    window.choose_all_files("Add documents", folder)
    window.wait_for_text("Some documents were not added")
    assert "a.xlsx: " in window.text()
    window.keys("Escape")
    window.wait_for_text("3 pages")

    window.set_text("When to search them", "For travel costs")
    window.set_text("Try a search", "taxi")
    window.press("Search the documents")
    close_passage("What the agent would find")

    window.press("Prepare")
    window.find("Prepared")
    server.play(SEARCH, say("Yes [travel.pdf, p. 3], up to 80 euros [travel.pdf, p. 9]."))
    window.ask("Are taxis refunded?")
    window.wait_for_text("no search gave it to the agent: travel.pdf, p. 9")
    assert "For travel costs" in json.dumps(server.requests[0])

    window.press("Remove travel.pdf from the agent")
    window.wait_for_text("Documents to look things up in")
    window.press("Undo")
    window.wait_for_text("The agent can search 1 document")
    window.press("Remove travel.pdf from the agent")

    window.press("Show the passage from travel.pdf, p. 3")
    close_passage("What the agent read")
    window.click("Message")
    window.tab_to(re.compile("^Yes "), "shift+Tab")
    window.keys("ctrl+a", "Tab", "Return")
    close_passage("What the agent read")
