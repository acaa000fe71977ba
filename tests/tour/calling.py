"""The tour's way through a chat that searches a document and calls functions."""

import contextlib
import hashlib
import json
import re

from support.function_server import FunctionServer, Raw, call, respond
from support.scripted_server import Reply, say
from support.stored_tests import query

STORIES = {
    "en": {
        "question": "Convert the budget to yen, and mail it",
        "rules": "# Exchange\n\nThe budget is converted to yen at the day's closing rate.\n",
        "query": "budget rate",
        "mail": "Dear all,\n\n" + "The synthetic budget has been converted to yen. " * 12,
        "answer": "A dollar is **151.25** yen. The mail was not sent.",
    },
    "ja": {
        "question": "予算を円に換算して、メールで送って",
        "rules": "# 為替\n\n予算は、その日の終値で円に換算します。\n",
        "query": "予算 換算",
        "mail": "各位\n\n" + "架空の予算を円に換算しました。" * 20,
        "answer": "1ドルは **151.25** 円です。メールは送っていません。",
    },
}
RATE = {"name": "rate", "parameters": {"currency": {"type": "string"}}}
MAIL = {"name": "send_mail", "parameters": {name: {"type": "string"} for name in ("to", "text")}}


def store_agent(app, group, rules):
    digest = hashlib.sha256(rules).hexdigest()
    folder = app.data / "assets" / digest
    folder.mkdir(parents=True)
    (folder / "rules.md").write_bytes(rules)
    for made in (folder.parent, folder):
        app.own(made)
    document = {"name": "rules.md", "sha256": digest, "size": len(rules)}
    agent = {"agentName": "Budget", "actionGroups": [group], "documents": [document]}
    query(app, "UPDATE agents SET saved = ?1, prepared = ?1", json.dumps(agent))
    test = json.dumps({"prompt": "?", "expect": [{"number": 1}]})
    query(app, "DELETE FROM tests")
    query(app, "INSERT INTO tests SELECT id, id, ? FROM agents", test)


def chat(tour, story, functions):
    window = tour.window
    mail = ("send_mail", {"to": "team@budget.example", "text": story["mail"]})
    tour.server.play(
        call("search_documents", query=story["query"]),
        call("rate", currency="USD"),
        call("rate", currency="EUR"),
        Reply("", [mail]),
        say(story["answer"]),
    )
    functions.play(respond(json.dumps({"from": "USD", "to": "JPY", "rate": 151.25})), Raw(b"", 503))
    window.set_text(tour.say("Message"), story["question"])
    tour.press("Send")
    window.find("USD")
    tour.shoot("consent")
    tour.press("Allow")
    window.find("EUR")
    tour.press("Allow")
    window.find(mail[1]["to"])
    tour.shoot("consent-long")
    tour.press("Decline")
    window.find(tour.say("Copy answer"))
    tour.shoot("declined")

    window.press(re.compile(tour.story["trace"]))
    for number, state in enumerate(["search", "call", "call-failed"], 1):
        step = re.compile(tour.story["step"].replace("1", str(number)))
        window.press(step)
        tour.shoot(f"trace-{state}")
        window.press(step)


def run_tests(tour):
    window = tour.window
    window.keys("ctrl+t")
    window.find(tour.say("Allow calls without asking"))
    window.xdotool("windowsize", window.focus(), *tour.outer_size)
    tour.shoot("tests-with-calls")
    tour.server.play(call("rate", currency="USD"), say("?"))
    tour.press("Run the tests")
    tour.visit("tests-calls-again", "Run and allow them", "Retry the errors")


def call_functions(tour):
    story = STORIES[tour.variant.split("-")[0]]
    with contextlib.closing(FunctionServer()) as functions:
        tour.window.quit()
        store_agent(tour.window.app, functions.group(RATE, MAIL), story["rules"].encode())
        tour.window.start(*tour.server.options)
        tour.resize()
        chat(tour, story, functions)
        run_tests(tour)
