"""Correcting a chat in the real window: every earlier attempt stays reachable."""

import re

from support.scripted_server import run, say
from support.window import is_editable, is_pressable


def press_last(window, name):
    window.wait(lambda: window.find_all(name, is_pressable))[-1].queryAction().doAction(0)


def test_questions_answers_and_code_are_corrected(window, server):
    server.play(
        *(run("price = 10"), say("Noted.")),
        *(run("print(price * 2)"), say("It is 20.")),
        say("Twice the price."),
        *(run("print(price * 3)"), say("It is 30.")),
        say("It is 70."),
    )
    window.start(*server.options)
    window.ask("The price is 10")
    window.wait_for_text("Noted.")
    window.ask("Double it")
    window.wait_for_text("It is 20.")

    window.wait(lambda: len(window.find_all("Regenerate answer", is_pressable)) == 2)
    press_last(window, "Regenerate answer")
    window.wait_for_text("Twice the price.")
    assert "It is 20." not in str(server.requests[-1]) and "Attempt 2 of 2" in window.text()

    press_last(window, "Edit question")
    assert window.read("Edit question") == "Double it"
    window.set_text("Edit question", "Triple it")
    window.keep_screenshot("revise-question")
    window.press("Ask")
    window.wait_for_text("It is 30.")
    assert "Double it" not in str(server.requests[-1])

    press_last(window, re.compile("^Trace"))
    window.press(re.compile("^Step 1"))
    window.press("Edit code")
    window.find("Edit code", is_editable)
    window.set_text("Edit code", "print(price * 7)")
    window.keep_screenshot("revise-code")
    window.press("Run")
    window.wait_for_text("It is 70.")
    *_, call, result = server.requests[-1]["messages"]
    assert "price * 7" in str(call) and "price * 3" not in str(server.requests[-1])
    assert re.search(r"^70$.*The user edited", result["content"], re.MULTILINE | re.DOTALL)
    window.keep_screenshot("revise-versions")

    for number, answer in ((3, "It is 30."), (2, "Twice the price."), (1, "It is 20.")):
        window.press("Earlier attempt")
        window.wait_for_text(f"Attempt {number} of 4")
        assert answer in window.text()
