"""What a desktop expects: the keyboard, screen readers, the clipboard, dragging, notifications."""

import re
import subprocess
import sys
import time
from pathlib import Path

from support.accessibility import unnamed_controls
from support.scripted_server import run, say

PLOT = 'df.plot.bar(x="shop", title="Totals")\ndf'
CELLS = "shop\ttotal\nnorth\t3\nsouth\t4\n"
ANSWER = "South sold more than north did. " * 5 + "That is all."
LONG_TURN_S = 5


def assert_named(window):
    [unnamed] = window.wait(lambda: [unnamed_controls(window.root)])
    assert not unnamed, "\n".join(unnamed)


def drag_out(window, name):
    """Drops on another program, and gives the file and the picture that it was offered."""
    script = Path(__file__).parents[1] / "support/drop_target.py"
    folder = window.app.folder("dropped")
    env = window.app.env | {"GTK_A11Y": "none", "G_DEBUG": ""}
    with subprocess.Popen([sys.executable, script, folder], env=env) as target:
        try:
            search = ["search", "--sync", "--onlyvisible", "--name", "^Drop target$"]
            window.xdotool(*search, "windowmove", 1120, 800)
            window.point_at(name)
            window.xdotool("mousedown", 1, *["mousemove_relative", 15, 0, "sleep", 0.1] * 3)
            window.xdotool("mousemove", 1200, 850, "sleep", 0.5, "mousemove", 1205, 855)
            window.xdotool("sleep", 0.5, "mouseup", 1)
            window.wait(lambda: target.poll() is not None)
        finally:
            target.kill()
    return Path((folder / "path").read_text()), (folder / "png").read_bytes()


def test_main_job_by_keyboard_with_everything_named(window, server):
    server.play(run(PLOT), say(ANSWER))
    window.start(*server.options)
    window.wait_for_state("Message", "focusable")
    window.focus()
    assert_named(window)

    window.tab_to("Instructions", "shift+Tab")
    window.keys("x", "ctrl+r")
    window.find("Prepared")
    window.wait_for_state("Message", "focused")
    window.paste(CELLS)
    window.wait_for_text("2 rows × 2 columns")
    window.keys("p", "l", "o", "t", "Return")
    window.find("Copy answer")
    answer = window.find(ANSWER).queryComponent()
    window.wait(lambda: answer.getExtents(window.desktop.atspi.WINDOW_COORDS).height > 30)

    window.tab_to(re.compile("^Trace"), "shift+Tab")
    window.keys("Return")
    window.tab_to(re.compile("^Step 1"))
    window.keys("Return")
    window.find("Code")
    assert_named(window)

    saved = window.app.home / "saved.png"
    window.tab_to("Save image")
    window.keys("Return")
    window.choose_file("Save file", saved, save=True)
    window.wait(lambda: saved.exists() and saved.read_bytes().endswith(b"IEND\xaeB`\x82"))

    file, picture = drag_out(window, "Enlarge the chart")
    assert file.suffix == ".png" and picture.startswith(b"\x89PNG")
    assert file.read_bytes() == saved.read_bytes()

    for button, shown in [
        ("Enlarge the chart", "Zoom in"),
        ("History", "Delete “plot”"),
        ("Change the model", "On a server"),
    ]:
        window.press(button)
        window.find(shown)
        assert_named(window)
        window.keys("Escape")
        window.wait_until_gone(shown)

    window.paste(picture, "image/png")
    window.find("Remove Pasted picture.png")


def test_pasting_undoing_and_leaving_a_running_turn(window, server):
    slow = say("Thinking", fault="hang")
    server.play(slow, say("Again", fault="hang"))
    window.start(*server.options)
    window.ask("Take your time")
    window.wait_for_text("Thinking")
    started = time.monotonic()

    window.paste("a stray\ttab\nin a question")
    window.wait(lambda: window.read("Message") == "a stray\ttab\nin a question")
    window.desktop.copy(CELLS)
    window.keys("ctrl+a", "ctrl+shift+v")
    window.wait(lambda: window.read("Message") == CELLS)
    window.paste(window.app.write("売上 1.csv", "a,b\n1,2\n").as_uri() + "\r\n", "text/uri-list")
    window.press("Remove 売上 1.csv")
    window.find("Removed “売上 1.csv”")
    assert_named(window)
    window.press("Undo")
    window.find("Remove 売上 1.csv")

    for leave in (["New chat"], ["Agents", "New agent"], ["Main menu", "Quit"]):
        for button in leave:
            window.press(button)
        window.press("Keep working")
        window.wait_until_gone("Stop the agent?")

    window.send_to_background()
    window.desktop.notifications.write_text("")
    time.sleep(max(0, started + LONG_TURN_S - time.monotonic()))
    slow.release.set()
    window.wait(lambda: window.desktop.notifications.read_text() == "Your answer is ready\n")

    window.ask("What is in the file?")
    window.wait_for_text("Again")
    assert "売上 1.csv" in server.last_message()
    window.keys("ctrl+w")
    window.press("Stop and go on")
    window.wait_for_exit()
