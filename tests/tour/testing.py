"""The tour's way through the Tests page. The draft is version 2, and is compared with version 1."""

import json
import re

from story import PLOT_CODE, report_highest
from support.scripted_server import Refusal, run, say
from support.stored_tests import query

# A question, what its answer must contain, and what each of the two columns replies.
OTHERS = {
    "en": [
        ("Which unit is PM2.5 measured in?", "μg/m³", "It is in μg/m³.", "It is in μg/m³."),
        ("Does the file have gaps?", "missing", "No.", "Yes, some hours are missing."),
        ("What does one row stand for?", "day", "A day at a station.", None),
    ],
    "ja": [
        ("PM2.5の単位は？", "μg/m³", "単位は μg/m³ です。", "単位は μg/m³ です。"),
        ("抜けている値はある？", "欠測", "ありません。", "一部の時刻に欠測があります。"),
        ("行は何を表している？", "測定局", "ある測定局の記録です。", None),
    ],
}


def plotting(story, extreme):
    code = PLOT_CODE.format(**story).replace("max()", f"{extreme}()")
    return [run(code, story["rationale"]), lambda request: report_highest(request, story)]


def save_tests(tour, others):
    window, story = tour.window, tour.story
    window.keys("ctrl+t")
    tour.visit("tests-empty", "Write a test")
    tour.press("Attach the sample file")
    tour.server.play(*plotting(story, "max"))
    window.set_text(tour.say("Message"), story["question"])
    tour.press("Send", "Save as test", "Save test")
    window.wait_until_gone(tour.say("Save test"))
    for prompt, text, *_ in others:
        test = json.dumps({"prompt": prompt, "expect": [{"text": text}]})
        query(window.app, "INSERT INTO tests VALUES (?, 'data-analyst', ?)", prompt, test)


def compare_versions(tour):
    window, story = tour.window, tour.story
    others = OTHERS[tour.variant.split("-")[0]]
    save_tests(tour, others)
    window.keys("ctrl+t")
    window.find(tour.say("Run the tests"))
    window.xdotool("windowsize", window.focus(), *tour.outer_size)
    tour.shoot("tests")

    old, new = (
        [say(text) if text else Refusal(400, "The model is not available") for text in replies]
        for replies in list(zip(*others, strict=True))[2:]
    )
    new[0].fault = "hang"
    tour.server.play(*plotting(story, "max"), *old, *plotting(story, "min"), *new)
    tour.press("Run the tests")
    window.wait(lambda: tour.server.last_reply is new[0])
    tour.shoot("tests-running")
    new[0].release.set()

    window.find(tour.say("Retry the errors"))
    tour.press("Prices…")
    window.set_text(tour.say("Price of input"), "3")
    window.set_text(tour.say("Price of output"), "15")
    tour.shoot("tests-prices")
    tour.press("Save prices")
    tour.shoot("tests-grid")
    window.press(re.compile(f"\n{tour.say('Draft')}\n{tour.say('Got worse')}\n"))
    window.find(tour.say("Answer of"))
    tour.shoot("tests-answers")
    window.keys("Escape", "Escape")
    tour.shoot("tests-runs")
    window.keys("Escape")
    window.wait_until_gone(tour.say("Add a test"))
    tour.press("New chat")
