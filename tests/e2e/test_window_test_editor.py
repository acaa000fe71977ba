"""Save as test: what the editor proposes, refuses and stores."""

import json
import re
import sqlite3
from contextlib import closing

from support.accessibility import unnamed_controls
from support.scripted_server import run, say
from support.window import is_pressable, states_of

ANSWER = "**天神** sold the most: 1,234.5 in all, or 61.7% of the total."


def stored_tests(app):
    (path,) = app.home.rglob("sandtally.db")
    with closing(sqlite3.connect(path)) as database:
        return [json.loads(test) for (test,) in database.execute("SELECT test FROM tests")]


def is_check_box(node):
    return node.getRoleName() == "check box"


def test_an_answer_is_saved_as_a_test(window, server, app):
    sales = app.write("sales.csv", "shop,sales\n天神,1234.5\n博多,765.5\n")
    server.play(
        say("Hello."),
        run("print(df.sales.max(), df.sales.max() / df.sales.sum() * 100)"),
        say(ANSWER),
    )
    window.start(*server.options, sales)
    window.find("Remove sales.csv")
    window.ask("Say <b>hello</b> & wait")
    window.press("Save as test")
    window.set_text("Question", " ")
    window.press("Save test")
    window.wait_for_text("Enter the question to ask.")
    window.press("Cancel")
    window.press("Discard")
    window.wait_until_gone("Save test")

    window.ask("Which shop sold the most?")
    window.wait(lambda: len(window.find_all("Save as test", is_pressable)) == 2)
    window.find_all("Save as test", is_pressable)[-1].queryAction().doAction(0)
    window.find("Say <b>hello</b> & wait")
    assert "checked" in states_of(window.find("The number 61.7% ± 0.05", is_check_box))
    assert unnamed_controls(window.root) == []
    window.keep_screenshot("test-editor")

    window.set_text("Test name (optional)", "Best shop")
    window.press("Add files…")
    window.choose_file("Add files to the test", app.write("rates.csv", "rate\n8\n"))
    window.find("Remove: rates.csv")
    window.press("Remove: At most 3 steps")
    window.press("Edit: The number 1,234.5 ± 0.05")
    window.set_text("Tolerance (±)", "a little")
    window.press("Save test")
    window.wait_for_text("Enter a tolerance of 0 or more")
    window.keep_screenshot("test-editor-problem")
    assert stored_tests(app) == []
    window.set_text("Tolerance (±)", "２％")
    window.press(re.compile("^Add( an expectation)?$"))
    window.press("Text that must not be there")
    window.find("Needs a valid value")
    window.press("Save test")
    window.wait_for_text("Enter the text to look for.")
    window.set_text(re.compile("^Text that must not"), "sorry")
    window.press("Save test")
    window.press("Open tests")

    (test,) = stored_tests(app)
    assert (test["name"], test["prompt"]) == ("Best shop", "Which shop sold the most?")
    assert [file["name"] for file in test["files"]] == ["rates.csv"]
    assert [(turn["prompt"], turn["files"][0]["name"]) for turn in test["earlier"]] == [
        ("Say <b>hello</b> & wait", "sales.csv")
    ]
    assert [{k: v for k, v in item.items() if k != "label"} for item in test["expect"]] == [
        {"notText": "sorry"},
        {"number": 1234.5, "tolerance": 24.69},
        {"number": 61.7, "tolerance": 0.05, "percent": True},
        {"text": "天神"},
        {"noUnsupportedNumber": True},
    ]

    window.press("Edit “Best shop”")
    window.find("Remove: rates.csv")
    window.press("Save test")
    window.wait_until_gone("Save test")
    assert stored_tests(app) == [test]

    window.press("Add a test")
    window.wait_for_text("With no expectation ticked, every answer passes.")
    window.set_text("Question", "何件ですか？")
    window.press("Save test")
    window.find("Edit “何件ですか？”")
