"""An agent's versions, made in the real window and then asked from the command line."""

from support.accessibility import unnamed_controls
from support.scripted_server import say

FIRST = "Answer in yen.\n金額は税抜で答える。"
SECOND = "Answer in euros.\n金額は税込で答える。"
BANNER = "This chat is with version 1 of the agent, not with the draft."


def publish(window, instructions, note, number):
    window.set_text("Instructions", instructions)
    window.press("Versions")
    window.set_text("Note for the new version", note)
    window.press("Prepare and publish")
    window.wait_for_text(f"The same as version {number}, so there is nothing to publish.")


def choose(window, number, item):
    window.press(f"More for version {number}")
    window.press(item)


def close_dialog(window, name):
    window.keys("Escape")
    window.wait_until_gone(name)


def instructions_sent(server):
    return server.requests[-1]["messages"][0]["content"]


def test_versions_are_published_compared_asked_and_restored(window, server, app):
    window.start(*server.options)
    window.press("Code Interpreter")
    publish(window, FIRST, "<b>First</b> & plain", 1)
    choose(window, 1, "Add an alias…")
    window.set_text("Alias", "12")
    window.wait_for_text("An alias needs a letter")
    window.set_text("Alias", "in_use")
    window.press("Add")
    window.press("Remove the alias “in_use”")
    window.press("Undo")
    window.find("Remove the alias “in_use”")
    close_dialog(window, "Chat with version 1")

    publish(window, SECOND, "For the Paris office", 2)
    assert "<b>First</b> & plain" in window.text() and "Latest: version 2" in window.text()
    assert unnamed_controls(window.root) == []
    choose(window, 2, "Move “in_use” here")
    choose(window, 2, "Compare…")
    window.wait_for_text("− 金額は税抜で答える。\n+ Answer in euros.")
    window.keep_screenshot("versions-compare")
    close_dialog(window, "Differences")

    window.press("Chat with version 1")
    window.find(BANNER)
    window.set_text("Instructions", "Answer in pounds.")
    window.press("Prepare")
    window.find("Prepared")
    server.play(say("In yen."), say("In pounds."))
    window.ask("Which currency?")
    window.wait_for_text("Answered by version 1")
    assert FIRST in instructions_sent(server)
    window.keep_screenshot("versions-chat")

    window.press("Use the draft")
    window.wait_until_gone(BANNER)
    window.ask("And now?")
    window.wait_for_text("In pounds.")
    assert "Answer in pounds." in instructions_sent(server)
    assert window.text().count("Answered by") == 1

    window.press("Versions")
    choose(window, 1, "Restore into the draft")
    window.wait(lambda: window.read("Instructions") == FIRST)
    window.press("Undo")
    window.wait(lambda: window.read("Instructions") == "Answer in pounds.")
    window.quit()

    for arguments, expected, instructions in (
        (["--agent", "data analyst:IN_USE"], ("2", "in_use"), SECOND),
        (["--continue"], ("2", "in_use"), SECOND),
        (["--continue", "--agent", "Data analyst:DRAFT"], ("DRAFT", "TSTALIASID"), "pounds"),
    ):
        server.play(say("Noted."))
        traces = app.ask(server, *arguments, "Which currency?").events("trace")
        assert {(trace["agentVersion"], trace["agentAliasId"]) for trace in traces} == {expected}
        assert instructions in instructions_sent(server)

    page = app.folder("out") / "chat.html"
    assert app.run("export", page).status == 0
    assert page.read_text().count("Answered by version 2 (in_use)") == 2
