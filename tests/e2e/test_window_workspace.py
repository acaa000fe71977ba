"""Agents, history, and starting and leaving the program."""

import re

import pytest
from support.durability import damage_pages, read_database
from support.scripted_server import say
from support.window import is_row, offers

# Markup and a mnemonic, which must all stay text.
NAME = "売上_<b> & co"


def choose_from_agents(window, item):
    window.press("Agents")
    window.press(item)
    window.wait_until_gone("Duplicate agent")


def test_agents_are_added_duplicated_deleted_and_kept(window, server):
    window.start(*server.options)
    choose_from_agents(window, "New agent")
    window.wait(lambda: window.read("Name") != "Data analyst")
    window.set_text("Name", " ")
    window.press("Save")
    window.find("Could not save the agent")
    window.press("Close")

    window.set_text("Name", NAME)
    window.set_text("Description", "Monthly figures")
    window.open_additional_settings()
    window.set_value("Step limit", 7)
    window.keep_screenshot("settings")
    window.press("Save")
    window.find("Not prepared")

    choose_from_agents(window, "Duplicate agent")
    window.wait(lambda: window.read("Name") != NAME)
    assert window.read("Description") == "Monthly figures"
    copy = window.read("Name")
    choose_from_agents(window, "Delete agent")
    window.find(f"Deleted “{copy}”")
    window.press("Undo")
    window.wait(lambda: window.read("Name") == copy)
    choose_from_agents(window, "Delete agent")
    window.wait(lambda: window.read("Name") != copy)

    choose_from_agents(window, "Data analyst")
    window.wait(lambda: window.read("Name") == "Data analyst")
    window.set_text("Description", "Saved on the way out")
    window.keys("ctrl+q")
    window.find("Save changes?")
    window.press("Cancel")
    window.wait_until_gone("Save changes?")
    window.keys("ctrl+q")
    window.find("Save changes?")
    window.press("Save")
    window.wait_for_exit()

    window.start(*server.options)
    assert window.read("Description") == "Saved on the way out"
    window.press("Agents")
    item = window.find(re.compile("^売上_+<b> & co$"))
    window.keep_screenshot("agents")
    assert (
        len(window.find_all(re.compile("^売上_"), lambda node: "menu" in node.getRoleName())) == 1
    )
    item.queryAction().doAction(0)
    window.wait(lambda: window.read("Name") == NAME)
    window.open_additional_settings()
    limit = window.find("Step limit", lambda node: offers(node, "Value")).queryValue()
    assert (limit.currentValue, limit.minimumValue, limit.maximumValue) == (7, 1, 1000)


def test_chats_are_kept_searched_renamed_and_deleted(window, server):
    window.start(*server.options)
    window.press("History")
    window.find("No chats yet")
    window.keep_screenshot("history-empty")
    window.keys("Escape")
    window.wait_until_gone("No chats yet")

    for question, answer in [("Is 1 < 2 & <b>?", "It is so."), ("二つ目の質問", "二つ目の答え")]:
        server.play(say(answer))
        window.ask(question)
        window.wait_for_text(answer)
        window.press("New chat")
        window.wait_until_gone(question)

    window.restart()
    window.press("History")
    window.find("Is 1 < 2 & <b>?", is_row)
    window.keep_screenshot("history")
    window.set_text("Search chats", "答え")
    window.wait_until_gone("Is 1 < 2 & <b>?", is_row)
    window.wait_for_text("二つ目の答え")
    window.keep_screenshot("history-search")
    window.set_text("Search chats", "答え so")
    window.find("No chats found")
    window.keys("Escape")
    window.find("Is 1 < 2 & <b>?", is_row)
    window.press("Delete “二つ目の質問”")
    window.wait_until_gone("二つ目の質問")
    window.keys("ctrl+z")
    window.press("Delete “二つ目の質問”")
    window.wait_until_gone("二つ目の質問")
    window.click("Is 1 < 2 & <b>?", is_row)
    window.wait_for_text("It is so.")
    window.press("History")
    window.find("Is 1 < 2 & <b>?", is_row)
    assert not window.find_all("二つ目の質問")
    assert window.app.run("ask", "--continue", *server.options, "Again?").status == 1
    assert "It is so." in server.bodies[-1]
    window.wait(lambda: "二つ目".encode() not in b"".join(read_database(window.app).values()))

    window.press("Rename “Is 1 < 2 & <b>?”")
    window.set_text("Name of the chat", NAME)
    window.keep_screenshot("history-rename")
    window.keys("Return")
    window.find(NAME, is_row)
    window.wait_until_gone("Name of the chat")
    window.keys("ctrl+f", "a", "g", "a", "i", "n", "Return")
    window.wait_until_gone("Search chats")
    window.wait_for_text("Again?")

    # Both write at once: each is in the middle of a turn while the other stores its own.
    held = say("The window’s answer", fault="hang")
    server.play(held, lambda _: held.release.set() or say("The command’s answer"))
    window.ask("From the window")
    window.wait(lambda: "From the window" in server.bodies[-1])
    assert window.app.ask(server, "From a script").status == 0
    window.wait_for_text(held.text)
    found = window.app.run("history", "’s answer").stdout
    assert NAME in found and held.text in found and "The command’s answer" in found

    window.keys("ctrl+comma")
    window.press("Storage")
    window.find(re.compile(r"^[\d.]+\s[kM]B$"))
    window.keep_screenshot("storage")
    window.press("Open tests")
    window.find("Add a test")
    window.keys("Escape")
    window.keys("ctrl+comma")
    window.press("Storage")
    window.press("Open history")
    window.find("From a script", is_row)

    window.quit()
    damage_pages(window.app.data / "sandtally.db")
    before = read_database(window.app)
    window.start()
    window.wait_for_text("is damaged")
    window.quit()
    assert read_database(window.app) == before


def test_main_menu_and_a_narrow_window(window, server):
    window.app.env |= {"ADW_DEBUG_COLOR_SCHEME": "prefer-dark", "GSETTINGS_BACKEND": "keyfile"}
    window.start(*server.options, window.app.sample())
    window.find(re.compile("air-quality.csv"))
    window.press("Main menu")
    window.press("Check the sandbox")
    window.find("The sandbox works")
    assert window.find_all("Passed") and not window.find_all("Failed")
    window.keep_screenshot("sandbox")
    window.keys("Escape")
    window.wait_until_gone("The sandbox works")

    for item, shown in [("Keyboard shortcuts", "New line"), ("About Sandtally", "Legal")]:
        window.press("Main menu")
        window.press(item)
        window.find(shown)
        window.keys("Escape")
        window.wait_until_gone(shown)

    window.set_text("Description", "Narrow")
    window.resize(360, 640)
    window.wait(lambda: window.width() <= 360)
    window.keep_screenshot("narrow")
    window.keys("F9")
    window.wait_for_state("Agent builder", "pressed")
    window.keep_screenshot("narrow-builder")
    # GTK 4.22 comes back 10 px wider here.
    assert window.restart().width() <= 370


def test_unreadable_store_is_explained_and_files_are_handed_over(window, app):
    for folder in (".local", ".local/share"):
        app.folder(folder)
    obstacle = app.write(".local/share/sandtally", "not a folder")
    window.start()
    window.find("Could not open your agents and chats")
    window.keep_screenshot("store-failure")
    obstacle.unlink()
    window.press("Try again")
    window.find("Welcome to Sandtally")

    assert app.run(app.sample()).status == 0
    window.wait(lambda: any(app.data.rglob("files/*")))


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--version"], 0, "sandtally 0."),
        (["--help"], 0, "--endpoint"),
        (["--colour"], 2, "--colour"),
        (["--provider", "pigeon"], 2, "pigeon"),
        (["aks"], 2, "no file or command “aks”"),
        ([], 1, "no display"),
    ],
)
def test_usage_needs_no_display(app, arguments, status, message):
    outcome = app.run(*arguments)
    assert outcome.status == status
    assert message in (outcome.stderr if status else outcome.stdout)
