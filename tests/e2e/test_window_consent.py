"""The chat asks before a function is called, and shows what came of it."""

import json
import re

from support.accessibility import unnamed_controls
from support.function_server import call, respond
from support.scripted_server import Reply, say
from support.stored_tests import query, store_tests
from support.window import is_pressable, is_row, states_of

ASKS = "Allow the agent to call “rate”?"
SLY = "<b>EUR</b>\n\n\n\u202ehidden" + " and more" * 40 + " the end"
SWITCH = "Allow calls without asking"


def start(window, server, functions):
    store_tests(window.app)
    agent = {"agentName": "Rates", "codeInterpreter": False, "actionGroups": [functions.group()]}
    query(window.app, "DELETE FROM versions")
    query(window.app, "UPDATE agents SET saved = ?1, prepared = ?1", json.dumps(agent))
    window.start(*server.options)


def click_number(window, answer):
    """The answer starts with it."""
    box = window.find(answer).queryComponent().getExtents(window.desktop.atspi.WINDOW_COORDS)
    window.xdotool("mousemove", "--window", window.focus(), box.x + 20, box.y + 14, "click", 1)


def selected_text(window, name):
    text = window.find(name, lambda node: "focused" in states_of(node)).queryText()
    return text.getText(*text.getSelection(0))


def allow_one_and_decline_the_next(window, server, functions):
    calls = [("rate", {"currency": currency}) for currency in ("USD", "GBP", SLY)]
    server.play(Reply("", calls), say("151.25 yen to the dollar."))
    functions.play(respond('{"name":"\\u30c9\\u30eb","yen":151.25}'))
    window.focus()
    window.ask("What is a dollar worth?")
    window.find("Allow", is_pressable)
    assert {functions.url, "currency", "USD"} <= set(window.text(window.find(ASKS)).split("\n"))
    assert unnamed_controls(window.root) == []
    window.keys("a", "space", "Return", "Return")
    window.wait(lambda: window.read("Message") == "a ")
    assert functions.n_requests == 0

    # A double click that began elsewhere.
    window.point_at("Allow", is_pressable)
    aside, back = (["mousemove_relative", "--", x, 0, "click", 1] for x in (200, -200))
    window.xdotool(*aside, *back)
    window.find("Allow", is_pressable)
    assert functions.n_requests == 0

    # The next card is of the same size, so its button comes to lie under the second click.
    window.point_at("Allow", is_pressable)
    window.xdotool("click", "--repeat", 2, "--delay", 350, 1, "key", "Return")
    window.find("GBP")
    window.tab_to("Decline", "shift+Tab")
    window.keys("Escape")

    window.wait_for_text("<b>EUR</b>↵↵↵\n<U+202E>hidden" + " and more" * 40 + " the end")
    window.press("Decline")
    window.wait_for_text("“rate” was declined.\nThe agent answered without their results.")
    assert [event["parameters"][0]["value"] for event in functions.events] == ["USD"]

    click_number(window, "151.25 yen to the dollar.")
    assert selected_text(window, "Result") == '  "yen": 151.25'
    window.find(re.compile(r"^Step 1.*\(Declined\)$"))
    assert '"name": "ドル"' in window.text()
    assert window.find_all("Edit code") == []


def stop_while_waiting(window, server):
    server.play(call("rate", currency="CHF"), call("rate", currency="CHF"))
    window.send_to_background()
    window.desktop.notifications.write_text("")
    window.ask("And a franc?")
    window.find(ASKS)
    window.wait(lambda: "asks to call" in window.desktop.notifications.read_text())
    window.press("Stop")
    window.wait_until_gone(ASKS)
    window.press("Continue")
    window.find(ASKS)
    window.press("New chat")
    window.wait_for_text("the call is not made")
    window.press("Keep working")


def run_as_a_test(window, server, functions):
    window.press("Save as test")
    window.press("Save test")
    window.find("1 test")
    window.press("Tests")
    window.wait(lambda: "checked" not in states_of(window.find(SWITCH, is_pressable)))
    server.play(call("rate", currency="USD"), say("I cannot tell."))
    window.press("Run the tests")
    window.press(re.compile("^Retry( the errors)?$"))
    window.wait_for_text("can repeat calls")
    assert functions.n_requests == 1

    server.play(call("rate", currency="USD"), say("151.25"))
    functions.play(respond("151.25"))
    window.press("Run and allow them")
    window.find(re.compile("Test passed"))
    assert functions.n_requests == 2


def test_a_call_is_made_only_once_it_is_allowed(window, server, functions):
    start(window, server, functions)
    window.wait_for_text("Calls of functions send data to 127.0.0.1.")
    allow_one_and_decline_the_next(window, server, functions)
    stop_while_waiting(window, server)

    window.restart()
    window.press("History")
    window.click("What is a dollar worth?", is_row)
    window.find("Continue")
    assert window.find_all(ASKS) == []
    assert "before the call was made" in query(window.app, "SELECT * FROM events")[-2][-1]
    assert window.app.run("export", "chat.html").status == 0
    assert "answered without their results" in (window.app.home / "chat.html").read_text()
    run_as_a_test(window, server, functions)
