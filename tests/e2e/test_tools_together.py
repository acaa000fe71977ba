"""One conversation looks up a rule, calls a function, and uses both in code that draws a chart."""

import json
import re

import pytest
from support.function_server import respond
from support.office import pdf
from support.scripted_server import Reply, say

CODE = """
import json
rate = json.load(open({reply!r}))["yen"]
yen = df.set_index("shop")["dollars"] * rate * (1 + {fee} / 100)
yen.plot.bar(title="Sales in yen", xlabel="Shop", ylabel="Yen")
print(round(yen.sum()))
"""


def native(tool, **arguments):
    return Reply("", [(tool, arguments)])


def fenced(tool, **arguments):
    if tool == "run_python":
        return say(f"```python{arguments['code']}```")
    return say(f"```{tool}\n{json.dumps(arguments)}\n```")


@pytest.mark.parametrize("use", [native, fenced])
def test_rule_and_function_make_a_chart(app, server, functions, use):
    app.write("rules.pdf", pdf("Reports are due on Fridays.", "Add a handling fee of 8% to sales."))
    agent = {
        "agentName": "Sales",
        "callStyle": use.__name__,
        "documents": ["rules.pdf"],
        "actionGroups": [functions.group()],
    }
    functions.play(respond('{"yen": 151.25}'))

    def compute(request):
        told = "\n".join(message["content"] or "" for message in request["messages"][1:])
        reply = re.search(r"input/rate[\w-]*\.json", told)[0]
        fee = re.search(r"fee of (\d+)%", told)[1]
        return use("run_python", code=CODE.format(reply=reply, fee=fee))

    server.insists = False
    server.play(
        use("search_documents", query="handling fees"),
        use("rate", currency="USD"),
        compute,
        say("At 151.25 yen a dollar, with the 8% fee [rules.pdf, p. 2], sales are 49,005 yen."),
    )

    done = app.ask(
        server,
        *("--agent", app.write("agent.json", json.dumps(agent)), "--allow-calls"),
        *("--attach", app.write("sales.csv", "shop,dollars\nNorth,100\nSouth,200\n")),
        "Chart each shop's sales in yen, by our rules.",
    )

    assert (done.status, done.events("notice")) == (0, [])
    assert [step["invocationType"] for step in done.traces("invocationInput")] == [
        "KNOWLEDGE_BASE",
        "ACTION_GROUP",
        "ACTION_GROUP_CODE_INTERPRETER",
    ]
    assert done.results[0]["executionOutput"].split()[0] == "49005"
    assert [content[:4] for _, content in done.files] == [b"\x89PNG"]
    assert functions.n_requests == 1
    [citation] = done.events("chunk")[0]["attribution"]["citations"]
    assert "handling fee of 8%" in citation["retrievedReferences"][0]["content"]["text"]


def test_small_model_cannot_begin_without_searching(app, server):
    app.write("rules.md", "The hotel allowance is 12,000 yen a night.")
    agent = {"agentName": "Rules", "callStyle": "fenced", "documents": ["rules.md"]}
    server.play(say("The documents do not say."), say("It is 12,000 yen."), say("You are welcome."))

    done = app.ask(
        server, "--agent", app.write("agent.json", json.dumps(agent)), "Hotel allowance?", "Thanks"
    )

    assert done.answers == ["It is 12,000 yen.", "You are welcome."]
    [search] = done.traces("invocationInput")
    assert search["knowledgeBaseLookupInput"]["text"] == "Hotel allowance?"
    assert "do not say." not in server.bodies[1] and "12,000 yen a night" in server.last_message(1)
    assert server.last_message(2) == "Thanks"


def test_small_model_may_call_a_function_before_it_searches(app, server, functions):
    app.write("rules.md", "Add a fee of 8%.")
    agent = {
        "agentName": "Rates",
        "callStyle": "fenced",
        "documents": ["rules.md"],
        "actionGroups": [functions.group()],
    }
    functions.play(respond('{"yen": 151.25}'))
    server.play(
        fenced("rate", currency="USD"), say("151.25 yen."), say("No fee."), say("The fee is 8%.")
    )

    done = app.ask(
        server,
        *("--agent", app.write("agent.json", json.dumps(agent)), "--allow-calls"),
        *("What is a dollar worth?", "And the fee?"),
    )

    assert done.answers == ["151.25 yen.", "The fee is 8%."]
    steps = [step["invocationType"] for step in done.traces("invocationInput")]
    assert steps == ["ACTION_GROUP", "KNOWLEDGE_BASE"]


@pytest.mark.parametrize(("rate", "n_warnings"), [("151.25 * 1.03", 0), ("110", 1)])
def test_rate_is_reported_unless_the_function_gave_it(app, server, functions, rate, n_warnings):
    agent = app.write("a.json", json.dumps({"agentName": "A", "actionGroups": [functions.group()]}))
    functions.play(respond('{"yen": 151.25, "fee_percent": 3}'))
    code = f"print(df.dollars.sum() * {rate})"
    server.play(native("rate", currency="USD"), native("run_python", code=code), say("Done."))
    sales = app.write("sales.csv", "shop,dollars\nNorth,100\nSouth,200\n")

    done = app.ask(server, "--agent", agent, "--allow-calls", "--attach", sales, "In yen?")

    assert (done.answers, len(done.notices("assumed-number"))) == (["Done."], n_warnings)
