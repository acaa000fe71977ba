"""The Tests page: from an answer in a chat to a regression in the grid."""

import re

from support.accessibility import unnamed_controls
from support.scripted_server import Refusal, run, say
from support.stored_tests import query, store_tests
from support.window import is_pressable, states_of

QUESTION = "What is the <b>total</b> & so on?"
SUM = 'print(df["amount"].sum())'
SUM_OF_EAST = 'print(df[df["region"] == "East"]["amount"].sum())'
RUN = re.compile("^Open the run of")


def cell(test, column, *lines):
    return re.compile("^" + re.escape("\n".join([test, column, *lines])))


def adding_up(request):
    """A model that follows its instructions, and reports what its code printed."""
    first, *_, last = request["messages"]
    if last["role"] == "tool":
        return say(f"The total is {re.search('[0-9]+', last['content'])[0]}.")
    return run(SUM_OF_EAST if "East only" in first["content"] else SUM)


def test_a_regression_shows_in_the_grid(window, server, app):
    server.play(*[adding_up] * 6)
    window.start(*server.options, app.write("sales.csv", "region,amount\nEast,410\nWest,27\n"))
    window.find("No tests yet")
    window.ask(QUESTION)
    window.press("Save as test")
    window.press("Save test")
    window.find("1 test")
    window.press("Versions")
    window.press("Publish")
    window.find("Chat with version 1")
    window.keys("Escape")
    window.wait_until_gone("Chat with version 1")

    window.set_text("Instructions", "Count the East only.")
    window.keys("ctrl+t")
    window.wait_for_text("Your changes to the draft are not prepared yet.")
    assert unnamed_controls(window.root) == []
    window.press("Prepare and run")
    window.find("1 test got worse")
    window.find(cell(QUESTION, "Version 1", "Test passed", "1 step"))
    worse = cell(QUESTION, "Draft", "Got worse", "Test failed", "1 step")
    assert "240 tokens" in window.find(worse).name
    assert unnamed_controls(window.root) == []

    window.press("Prices…")
    window.set_text("Price of input", "５０")
    window.press("Save prices")
    window.wait_for_text("“Price of output” needs a number")
    window.set_text("Price of output", "1,000")
    window.press("Save prices")
    window.wait(lambda: "$0.05" in window.find(worse).name)

    window.restart(*server.options)
    window.press("Tests")
    window.press(RUN)
    window.press(worse)
    page = window.find("Tests", lambda node: node.parent == window.root)
    window.wait_for_text("The total is 410.")
    boxes = [
        window.find(re.compile(f"^The total is {total}"))
        .queryComponent()
        .getExtents(window.desktop.atspi.WINDOW_COORDS)
        for total in (437, 410)
    ]
    assert boxes[0].x + boxes[0].width < boxes[1].x
    for trace in window.find_all(re.compile("^Trace"), is_pressable, page):
        trace.queryAction().doAction(0)
    window.wait(lambda: len(window.find_all(re.compile("^Step 1"), is_pressable, page)) == 2)
    for step in window.find_all(re.compile("^Step 1"), is_pressable, page):
        step.queryAction().doAction(0)
    window.wait(lambda: SUM in window.text(page) and SUM_OF_EAST in window.text(page))
    changing = re.compile("^(Edit code|Edit question|Regenerate answer|Save as test)$")
    assert window.find_all(changing, within=page) == []
    assert unnamed_controls(window.root) == []
    window.keep_screenshot("tests-answers")


def test_a_run_is_stopped_resumed_and_retried(window, server, app):
    store_tests(app, *({"prompt": name, "expect": [{"text": "yes"}]} for name in "AB"))
    window.start(*server.options)
    window.press("Tests")
    window.press("Delete “A”")
    window.find("1 test")
    window.press("Undo")
    window.find("Edit “A”")
    window.press("Another model")
    window.set_text("Model name", "other")
    window.press("Use this model")
    window.wait_for_text("This asks for 6 answers.")

    server.play(say("yes"), say("yes", fault="hang"))
    window.press("Run the tests")
    window.find(cell("B", "Version 1", "Running…"))
    window.wait(lambda: len(server.requests) == 2)
    window.press("Stop")
    window.wait_for_text("Stopped with 5 still to run")

    server.play(say("yes", fault="hang"))
    window.press("Resume")
    window.wait(lambda: len(server.requests) == 3)
    window.restart()

    slow = say("yes", fault="hang")
    server.play(slow, say("yes"), say("no"), Refusal(400, "no such model"), say("yes"))
    window.press("Tests")
    window.press(RUN)
    window.press("Resume")
    window.wait(lambda: len(server.requests) == 4)
    window.keys("Escape", "Escape")
    window.wait_until_gone("Back")
    window.wait_until_gone("Add a test")
    window.find("Running: 16% done")
    slow.release.set()
    window.press("Results")
    assert "no such model" in window.find(cell("A", "other (draft)", "Error")).name
    window.find("1 test got worse")

    window.tab_to(cell("A", "Version 1"))
    window.keys("Right", "Down")
    window.find(cell("B", "Draft", "Got worse"), lambda node: "focused" in states_of(node))
    window.press("Only worse")
    window.wait_until_gone(cell("A", "Draft"))
    server.play(say("no"))
    window.press(re.compile("^Retry( the errors)?$"))
    window.find("2 tests got worse")
    window.find(cell("A", "other (draft)", "Got worse"))
    asked = [(sent["model"], sent["messages"][-1]["content"]) for sent in server.requests]
    assert [prompt for _, prompt in asked] == list("ABBBABABA")
    assert [model for model, _ in asked] == ["scripted"] * 6 + ["other"] * 3

    window.press("Back")
    window.press(re.compile("^Delete the run of"))
    window.wait_until_gone(RUN)
    window.quit()
    assert query(app, "SELECT count(*) FROM runs") == [(0,)]
    assert query(app, "SELECT count(*) FROM tests") == [(2,)]
