"""Driving the real window as a screen reader and a keyboard would.

A `name` is an accessible name, or a compiled pattern to search the names for.
"""

import os
import re
import socket
import subprocess
import time
from pathlib import Path

from gi.repository import GLib

from support.app import SANITIZER_EXIT

PATIENCE_S = 90
# GLib drops its first table of quarks on purpose once it has outgrown it.
QUARK_TABLE_LEAK = ": 16384 byte(s) leaked in 1 allocation(s)"


def wait_until(condition, describe=lambda: ""):
    """Gives the first true value of `condition`."""
    deadline = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline:
        try:
            if value := condition():
                return value
        except GLib.Error:
            # A widget went away while it was being read.
            pass
        time.sleep(0.1)
    raise AssertionError(f"gave up waiting\n{describe()}")


def children(node):
    found = (node.getChildAtIndex(index) for index in range(node.childCount))
    return [child for child in found if child is not None]


def walk(node):
    yield node
    for child in children(node):
        yield from walk(child)


def matches(name, text):
    if isinstance(name, re.Pattern):
        return bool(name.search(text))
    # GTK 4.8 says the name of a button with a mnemonic twice.
    return text in (name, f"{name} {name}")


def offers(node, interface):
    return interface in node.get_interfaces()


def text_of(node):
    if not offers(node, "Text"):
        return ""
    text = node.queryText()
    return text.getText(0, text.characterCount)


def states_of(node):
    return {state.value_nick for state in node.getState().get_states()}


def is_pressable(node):
    return (
        node.getRoleName() != "label"
        and offers(node, "Action")
        and node.queryAction().nActions > 0
        and node.queryAction().getName(0) in ("click", "toggle", "activate")
        and "sensitive" in states_of(node)
    )


def is_row(node):
    return node.getRoleName() == "list item"


def is_editable(node):
    return offers(node, "EditableText")


class Window:
    def __init__(self, desktop, app):
        self.desktop, self.app = desktop, app
        self.process = self.root = None
        self.arguments = ()
        self.log = app.home / "window.log"
        # Bound but not listening, so that a stray download is refused on this computer.
        self.no_hub = socket.socket()
        self.no_hub.bind(("127.0.0.1", 0))
        app.write("leaks.supp", "leak:libfontconfig.so\n")
        settings = app.folder("config") / "gtk-4.0"
        settings.mkdir()
        (settings / "settings.ini").write_text(
            "[Settings]\ngtk-enable-animations=0\ngtk-cursor-blink=0\ngtk-font-name=Cantarell 11\n"
        )
        app.own(settings)
        app.env |= desktop.addresses | {
            "GDK_BACKEND": "x11",
            "GDK_DEBUG": "gl-disable",
            "GSK_RENDERER": "cairo",
            "GTK_IM_MODULE": "simple",
            "XDG_CONFIG_HOME": str(settings.parent),
            "HF_ENDPOINT": f"http://127.0.0.1:{self.no_hub.getsockname()[1]}",
            "LSAN_OPTIONS": f"suppressions={app.home}/leaks.supp:print_suppressions=0",
        }
        # For the icons and schemas of another GTK than the system's.
        if folders := os.environ.get("SANDTALLY_DATA_DIRS"):
            app.env["XDG_DATA_DIRS"] = folders

    # The program

    def start(self, *arguments):
        self.arguments = arguments
        with self.log.open("w") as log:
            self.process = self.app.start(*arguments, stdout=log, stderr=subprocess.STDOUT)
        self.root = self.wait(self.find_root)
        self.wait(self.x_windows)
        return self

    def find_root(self):
        for root in children(self.desktop.atspi.Registry.getDesktop(0)):
            if root.get_process_id() == self.process.pid and root.childCount > 0:
                return root
        return None

    def wait_for_exit(self):
        """Fails on a warning, which is fatal, and on a sanitizer's report."""
        process, self.process, self.root = self.process, None, None
        try:
            status = process.wait(PATIENCE_S)
        finally:
            process.kill()
        log = self.log.read_text()
        # GTK leaks in its file chooser and on meeting another program's clipboard. No suppression
        # can name those, as the stacks end at g_malloc(), so such a run is not judged on leaks.
        excused = QUARK_TABLE_LEAK in log or self.desktop.clipboard_owner
        self.desktop.clear_clipboard()
        only_leaked = status == SANITIZER_EXIT and "ERROR: LeakSanitizer" in log
        assert status == 0 or (only_leaked and excused), log

    def quit(self):
        self.process.terminate()
        self.wait_for_exit()

    def restart(self, *arguments):
        self.quit()
        return self.start(*(arguments or self.arguments))

    def close(self):
        self.no_hub.close()
        if self.process:
            self.quit()

    # Looking

    def wait(self, condition):
        def while_running():
            assert self.process.poll() is None, self.log.read_text()
            return condition()

        return wait_until(while_running, self.describe)

    def describe(self, node=None, depth=0):
        if not (node := node or self.root):
            return self.log.read_text()
        line = f"{' ' * depth}{node.getRoleName()}: {node.name!r} {text_of(node)[:80]}\n"
        return line + "".join(self.describe(child, depth + 1) for child in children(node))

    def matching(self, name, where=None, within=None):
        # The newest window comes first: a dialog is what the user would be looking at.
        for top in [within] if within else reversed(children(self.root)):
            for node in walk(top):
                if matches(name, node.name) and (where is None or where(node)):
                    yield node

    def find_all(self, name, where=None, within=None):
        """What is there now, without waiting."""
        return self.wait(lambda: [list(self.matching(name, where, within))])[0]

    def find(self, name, where=None, within=None):
        return self.wait(lambda: next(self.matching(name, where, within), None))

    def wait_until_gone(self, name, where=None):
        self.wait(lambda: not self.find_all(name, where))

    def wait_for_state(self, name, state):
        return self.find(name, lambda node: state in states_of(node))

    def text(self, within=None):
        """All the text on show, one widget to a line."""
        nodes = self.wait(lambda: [[text_of(node) for node in walk(within or self.root)]])[0]
        return "\n".join(filter(None, nodes))

    def wait_for_text(self, text):
        self.wait(lambda: text in self.text())

    def read(self, name):
        return text_of(self.find(name, is_editable))

    def width(self):
        frame = children(self.root)[0].queryComponent()
        return frame.getExtents(self.desktop.atspi.WINDOW_COORDS).width

    def screenshot(self, path):
        self.desktop.run("import", "-window", "root", path)

    def keep_screenshot(self, name):
        """Saves one into $SANDTALLY_SCREENSHOTS, if that is set."""
        if folder := os.environ.get("SANDTALLY_SCREENSHOTS"):
            time.sleep(1)
            self.screenshot(Path(folder) / f"{name}.png")

    # Acting

    def press(self, name, within=None):
        """A button, toggle, switch or expander, once it is sensitive."""
        self.find(name, is_pressable, within).queryAction().doAction(0)

    def set_text(self, name, text):
        self.find(name, is_editable).queryEditableText().setTextContents(text)

    def set_value(self, name, value):
        self.find(name, lambda node: offers(node, "Value")).queryValue().currentValue = value

    def point_at(self, name, where=None):
        def box_of(node):
            return node.queryComponent().getExtents(self.desktop.atspi.WINDOW_COORDS)

        node = self.find(name, lambda node: box_of(node).width > 0 and (not where or where(node)))
        box = box_of(node)
        x, y = box.x + box.width // 2, box.y + box.height // 2
        self.xdotool("mousemove", "--window", self.focus(), x, y)

    def click(self, name, where=None):
        """With the pointer, for rows and check buttons, which have no accessible action."""
        self.point_at(name, where)
        self.xdotool("click", 1)

    def open_additional_settings(self):
        """They are at the builder's foot, which a large font puts out of view."""
        self.point_at("Prepare", is_pressable)
        self.xdotool("mousemove_relative", "--", 0, -60, "click", "--repeat", 20, "--delay", 5, 5)
        time.sleep(0.5)
        self.click("Additional settings", is_row)

    def send_to_background(self):
        # With no window manager, nothing gave the focus back when a dialog closed.
        self.focus()
        root = self.xdotool("search", "--maxdepth", 0, "--name", "").split()[0]
        self.xdotool("mousemove", 1279, 899, "windowfocus", root)

    def xdotool(self, *arguments, **options):
        return self.desktop.run("xdotool", *arguments, text=True, **options)

    def x_windows(self, title="."):
        search = ["search", "--all", "--onlyvisible", "--pid", self.process.pid, "--name", title]
        return sorted(map(int, self.xdotool(*search, check=False).split()))

    def focus(self, title=None):
        """Gives the keyboard to the window with that title, or else to the newest."""
        title = title or self.wait(lambda: children(self.root))[-1].name
        window = self.wait(lambda: self.x_windows(f"^{title}$") or self.x_windows())[-1]
        self.xdotool("windowfocus", "--sync", window)
        return window

    def keys(self, *keys):
        self.focus()
        self.xdotool("key", "--delay", 60, *keys)

    def tab_to(self, name, key="Tab"):
        self.find(name)
        targets = self.find_all(name)
        self.focus()
        for _ in range(40):
            if any("focused" in states_of(node) for node in targets):
                return
            self.xdotool("key", key, "sleep", 0.1)
        raise AssertionError(f"{key} does not reach {name}")

    def paste(self, content, target="UTF8_STRING"):
        self.desktop.copy(content, target)
        self.keys("ctrl+v")

    def resize(self, width, height):
        """Keeps asking, as a drag does: the header bar gives way only once the builder folds."""

        def has_given_way():
            self.xdotool("windowsize", self.wait(self.x_windows)[0], width, height)
            time.sleep(0.3)
            return self.width() <= width

        self.wait(has_given_way)

    def enter_path(self, title, path, key):
        self.wait(lambda: self.x_windows(f"^{title}$"))
        chooser = self.focus(title)
        self.desktop.copy(str(path))
        # Completion garbles a typed path.
        self.xdotool("key", "--delay", 60, key, "ctrl+v")
        self.wait_for_text(str(path))
        return chooser

    def act_in(self, chooser, *commands):
        """Does nothing once it has closed, or a late key would answer the dialog that follows."""
        self.xdotool("windowfocus", "--sync", chooser, *commands, check=False)

    def choose_file(self, title, path, save=False):
        """Answers the file chooser that has this title."""
        chooser = self.enter_path(title, path, "ctrl+a" if save else "ctrl+l")

        def confirm():
            self.act_in(chooser, "key", "Return")
            time.sleep(0.5)
            return not self.x_windows(f"^{title}$")

        self.wait(confirm)

    def choose_all_files(self, title, folder):
        """Selects every file of a folder in the file chooser that has this title."""
        chooser = self.enter_path(title, f"{folder}/", "ctrl+l")
        self.xdotool("key", "Return")

        def confirm():
            time.sleep(0.7)
            self.act_in(chooser, "mousemove", "--window", chooser, 400, 250, "click", 1)
            self.act_in(chooser, "key", "--delay", 60, "ctrl+a", "alt+o", "sleep", 0.5)
            return not self.x_windows(f"^{title}$")

        self.wait(confirm)

    def ask(self, question):
        self.set_text("Message", question)
        self.press("Send")
