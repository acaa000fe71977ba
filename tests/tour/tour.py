"""Goes from a first start to a saved chart, and takes a screenshot of every state on the way.

    /usr/bin/python3 tests/tour/tour.py FOLDER [VARIANT...]   such as ja-dark-narrow; default: all
    /usr/bin/python3 tests/tour/tour.py --docs                makes the pictures in docs/

It also lists controls without an accessible name, and states wider than the window should be.
The model is scripted and the data is synthetic. Japanese needs the ja_JP.UTF-8 locale.
"""

import argparse
import gettext
import itertools
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from action_forms import set_up_action_groups
from calling import call_functions
from documents import cite_documents
from story import PLOT_CODE, STORIES, WIDE_CODE, long_answer, report_highest
from support.accessibility import unnamed_controls
from support.app import PROGRAM, ROOT, App
from support.desktop import Desktop
from support.model_hub import ModelHub
from support.scripted_server import MODEL, Refusal, ScriptedServer, run, say
from support.window import Window, children, states_of
from testing import compare_versions

SIZES = {"narrow": (360, 720), "full": (1910, 1070), "window": (1100, 780)}
VARIANTS = list(map("-".join, itertools.product(["en", "ja"], ["light", "dark"], SIZES)))
WHEEL_UP, WHEEL_DOWN = 4, 5
# GTK and libadwaita build these windows, and leave controls on their hidden pages unnamed.
TOOLKIT_STATES = {"preferences", "shortcuts", "about"}
# Without a compositor, a window draws its own frame.
FRAME_PX = 5
DOCS_VARIANT = "en-light-window"
DOCS_PICTURES = {
    "welcome": "pictures/welcome.png",
    "attached": "pictures/attached.png",
    "trace": "pictures/trace.png",
    "chart": "window.png",
    "versions": "pictures/versions.png",
    "group": "pictures/action-group.png",
    "cited": "pictures/citations.png",
    "tests-grid": "pictures/tests.png",
    "tests-answers": "pictures/test-answers.png",
}


class Tour:
    def __init__(self, window, server, variant, folder):
        self.window, self.server, self.variant, self.folder = window, server, variant, folder
        language, scheme, size = variant.split("-")
        self.size, self.story = SIZES[size], STORIES[language]
        self.outer_size = [side + 2 * FRAME_PX for side in self.size]
        self.count, self.faults = itertools.count(1), []
        catalogues = PROGRAM.parents[1] / "po"
        self.say = gettext.translation("sandtally", catalogues, [language], fallback=True).gettext
        window.app.env["ADW_DEBUG_COLOR_SCHEME"] = f"prefer-{scheme}"
        window.app.env["ASAN_OPTIONS"] += ":detect_leaks=0"
        # As where llama.cpp is installed.
        programs = window.app.folder("bin")
        (programs / "llama-server").symlink_to(ROOT / "tests/support/fake_llama_server.py")
        window.app.env["PATH"] += f":{programs}"
        with (window.app.home / "config/gtk-4.0/settings.ini").open("a") as settings:
            settings.write("gtk-decoration-layout=:close\n")
        if language == "ja":
            window.app.env["LANG"] = "ja_JP.UTF-8"

    def starting(self, text):
        """Matches a name by what comes before the first placeholder of its translation."""
        return re.compile("^" + re.escape(self.say(text).split("%")[0]))

    def press(self, *names):
        for name in names:
            self.window.press(self.say(name))

    def resize(self):
        self.window.resize(*self.outer_size)

    def show_builder(self):
        """A narrow window has it folded away."""
        name = self.say("Agent builder")
        if not self.window.find_all(name, lambda node: states_of(node) & {"pressed", "checked"}):
            self.press("Agent builder")

    def scroll(self, button):
        middle = (self.size[0] // 2, self.size[1] // 2)
        self.window.xdotool("mousemove", *middle, "click", "--repeat", 20, "--delay", 5, button)

    def centre_dialogs(self):
        """As a window manager would."""
        for dialog in children(self.window.root)[1:]:
            box = dialog.queryComponent().getExtents(self.window.desktop.atspi.WINDOW_COORDS)
            place = max(self.size[0] - box.width, 0) // 2, max(self.size[1] - box.height, 0) // 2
            for window in self.window.x_windows(f"^{dialog.name}$") if dialog.name else []:
                self.window.xdotool("windowmove", window, *place)

    def shoot(self, state):
        self.window.wait(lambda: [self.centre_dialogs()])
        time.sleep(1)
        path = self.folder / f"{self.variant}-{next(self.count):02}-{state}.png"
        crop = "{}x{}+{frame}+{frame}".format(*self.size, frame=FRAME_PX)
        self.window.desktop.run("import", "-window", "root", "-crop", crop, "+repage", path)
        unnamed = self.window.wait(lambda: [unnamed_controls(self.window.root)])[0]
        if state not in TOOLKIT_STATES:
            self.faults += [f"{path.name}: no name for {way}" for way in unnamed]
        if self.window.width() > self.size[0]:
            self.faults.append(f"{path.name}: {self.window.width()} px wide")

    def visit(self, state, shown, *buttons):
        self.press(*buttons)
        self.window.find(self.say(shown))
        self.shoot(state)
        self.window.keys("Escape")
        self.window.wait_until_gone(self.say(shown))

    def choose_a_model(self):
        window = self.window.start()
        self.resize()
        window.find(self.say("Welcome to Sandtally"))
        self.shoot("welcome")
        # The smallest model is checked against the hub's checksum, so a stand-in file passes.
        window.click(re.compile(" 2B"))
        window.press(self.starting("Download (%s)"))
        window.find(self.say("The download did not finish"))
        self.scroll(WHEEL_DOWN)
        self.shoot("download-failed")
        window.press(self.starting("Resume (%s left)"))
        window.find(self.say("Pause"))
        self.shoot("downloading")
        self.press("Pause", "On a server")
        self.shoot("server")
        window.restart(*self.server.options)
        self.resize()

    def ask_for_a_chart(self):
        window, story = self.window, self.story
        window.find(self.say("Attach the sample file"))
        self.shoot("empty")
        self.press("Attach the sample file")
        window.find(self.say("Remove %s") % "air-quality.csv")
        window.set_text(self.say("Message"), story["question"])
        self.shoot("attached")

        thinking = run(PLOT_CODE.format(**story), story["rationale"], fault="hang")
        self.server.play(thinking, lambda request: report_highest(request, story))
        self.press("Send")
        window.wait_for_text(story["rationale"])
        self.shoot("streaming")
        thinking.release.set()
        window.find(self.say("Copy answer"))
        self.shoot("chart")
        self.visit("enlarged", "Zoom in", "Enlarge the chart")

        self.press("Save image")
        window.choose_file(self.say("Save file"), window.app.home / "chart.png", save=True)
        window.wait((window.app.home / "chart.png").exists)
        self.shoot("saved")
        self.visit("save-as-test", "Save test", "Save as test")
        window.press(re.compile(story["trace"]))
        window.press(re.compile(story["step"]))
        self.scroll(WHEEL_UP)
        self.shoot("trace")

    def publish_versions(self):
        window, story = self.window, self.story
        self.show_builder()
        for number, (note, instructions) in enumerate(story["versions"], 1):
            window.set_text(self.say("Instructions"), instructions)
            window.set_text(self.say("Description"), note)
            self.press("Versions")
            window.set_text(self.say("Note for the new version"), note)
            self.shoot(f"publishing-{number}")
            self.press("Prepare and publish")
            window.press(self.say("More for version %u") % number)
            self.press("Add an alias…")
            window.set_text(self.say("Alias"), story["aliases"][number - 1])
            self.press("Add")
            window.wait_until_gone(self.say("Alias"))
            if number == 1:
                window.keys("Escape")
                window.wait_until_gone(self.say("Chat with version %u") % 1)
        self.shoot("versions")
        window.press(self.say("More for version %u") % 2)
        self.visit("compared", "Differences", "Compare…")
        window.press(self.say("Chat with version %u") % 1)
        self.server.play(say(story["paragraph"]))
        window.set_text(self.say("Message"), story["other_question"])
        self.press("Send")
        window.find(self.say("Copy answer"))
        self.shoot("version-chat")
        self.press("New chat")

    def import_an_agent(self):
        window = self.window
        fields = {
            "agentName": self.story["aliases"][0],
            "instruction": self.story["versions"][0][1],
            "modelEndpoint": "https://models.example/v1",
            "foundationModel": MODEL,
            "files": [window.app.sample().name],
            "tests": [{"prompt": self.story["question"]}],
            "tags": {"team": "air"},
        }
        self.press("Agents")
        self.shoot("agent-menu")
        self.press("Import…")
        path = window.app.write("agent.json", json.dumps(fields))
        window.choose_file(self.say("Choose an agent file"), path)
        window.find(self.say("Not carried over"))
        self.shoot("import")
        self.press("Import")
        window.wait_until_gone(self.say("Not carried over"))
        self.press("Agent builder")
        self.shoot("own-files")

    def meet_the_rest(self):
        window = self.window
        self.server.play(say(self.story["rationale"], fault="hang"))
        window.set_text(self.say("Message"), self.story["other_question"])
        self.press("Send")
        self.visit("leaving", "Keep working", "New chat")
        self.press("Stop")
        window.find(self.say("Continue"))
        self.shoot("stopped")

        for state, replies, shown in [
            ("failed", [Refusal(401, f"No key for {MODEL}")], "Retry"),
            ("wide-table", [run(WIDE_CODE), say(self.story["wide"])], "Copy answer"),
            ("long-answer", [say(long_answer(self.story))], "Copy answer"),
        ]:
            self.press("New chat", "Attach the sample file")
            self.server.play(*replies)
            window.set_text(self.say("Message"), self.story["other_question"])
            self.press("Send")
            window.find(self.say(shown))
            self.shoot(state)

        window.press(self.say("Remove %s") % "air-quality.csv")
        self.shoot("undo")
        window.keys("ctrl+h")
        self.visit("history", self.say("Delete “%s”") % self.story["question"])
        self.visit("preferences", "Sandbox", "Main menu", "Preferences")
        self.visit("shortcuts", "New line", "Main menu", "Keyboard shortcuts")
        self.press("Main menu", "About Sandtally")
        self.shoot("about")
        window.keys("Escape")
        self.press("Agent builder")
        self.shoot("builder-toggled")


def take(desktop, variant, folder, whole=True):
    app, server, hub = App(), ScriptedServer(), ModelHub()
    window = Window(desktop, app)
    app.env["HF_ENDPOINT"] = hub.endpoint
    tour = Tour(window, server, variant, folder)
    try:
        tour.choose_a_model()
        tour.ask_for_a_chart()
        tour.publish_versions()
        compare_versions(tour)
        cite_documents(tour)
        if whole:
            tour.meet_the_rest()
            tour.import_an_agent()
        set_up_action_groups(tour)
        if whole:
            call_functions(tour)
    finally:
        print(*tour.faults, sep="\n")
        for part in (window, hub, server, app):
            part.close()
    return tour.faults


def make_docs_pictures(desktop):
    with tempfile.TemporaryDirectory() as folder:
        faults = take(desktop, DOCS_VARIANT, Path(folder), whole=False)
        for state, name in DOCS_PICTURES.items():
            [shot] = Path(folder).glob(f"*[0-9]-{state}.png")
            small = ["+dither", "-colors", "255", "-strip", f"PNG8:{ROOT / 'docs' / name}"]
            subprocess.run(["convert", shot, *small], check=True)
    return faults


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--docs", action="store_true")
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("variants", nargs="*", default=VARIANTS)
    options = parser.parse_args()
    if options.docs == bool(options.folder) or not set(options.variants) <= set(VARIANTS):
        parser.error(f"give --docs, or a folder and any of: {' '.join(VARIANTS)}")

    desktop = Desktop("1920x1080")
    try:
        if options.docs:
            return bool(make_docs_pictures(desktop))
        options.folder.mkdir(parents=True, exist_ok=True)
        faults = [take(desktop, variant, options.folder) for variant in options.variants]
        return any(faults)
    finally:
        desktop.close()


if __name__ == "__main__":
    sys.exit(main())
