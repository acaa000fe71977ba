"""A function gets just what the model meant to send, and only when it meant to."""

import json

import pytest
from support.function_server import agent, call, respond, told
from support.scripted_server import Reply, say

ORDER = {
    "name": "order",
    "parameters": {
        "id": {"type": "string"},
        "count": {"type": "integer"},
        "price": {"type": "number"},
        "items": {"type": "array"},
    },
}
LONG = 12345678901234567890123
AS_JSON = '{"name": "rate", "arguments": {"currency": "USD"}}'
AS_FENCE = '```rate\n{"currency": "USD"}\n```'


def sent(functions):
    return [{one["name"]: one["value"] for one in e["parameters"]} for e in functions.events]


def test_no_digit_of_an_argument_changes(app, server, functions):
    functions.play("ok", "ok")
    server.play(
        say('```order\n{"id": 0120}\n```'),
        call("order", id=LONG, count=-(2**63), items=[LONG, 2**63 - 1, 0.1]),
        call("order", count=2**63),
        call("order", price=LONG),
        say("Done."),
    )

    app.ask(server, *agent(app, functions.group(ORDER, confirm=False)), "?")

    assert sent(functions) == [
        {"id": "0120"},
        {"id": str(LONG), "count": str(-(2**63)), "items": f'["{LONG}",{2**63 - 1},0.1]'},
    ]
    assert "“count” must be" in told(server)[2]


@pytest.mark.parametrize(
    ("style", "step", "quote"),
    [
        ("native", call("rate", currency="USD"), AS_JSON),
        ("native", call("rate", currency="USD"), "For euros: " + AS_JSON.replace("USD", "EUR")),
        ("fenced", say(AS_FENCE), f"I sent this:\n{AS_FENCE}\nIt gave 150."),
    ],
)
def test_a_call_that_an_answer_quotes_is_not_made(app, server, functions, style, step, quote):
    functions.play("150")
    server.play(step, say(quote), say(quote))
    options = agent(app, functions.group(confirm=False), style=style)

    outcome = app.ask(server, *options, "How much?", "What did you send?")

    assert (outcome.status, functions.n_requests) == (0, 1)


@pytest.mark.parametrize(
    ("style", "question"),
    [("native", "Shall I?"), ("fenced", "ドルのレートを調べます。" * 20 + "よろしいですか。")],
    ids=["native", "fenced"],
)
def test_a_call_that_is_only_proposed_is_not_made(app, server, functions, style, question):
    server.play(say(f"I would send:\n{AS_FENCE}\n{question}"))

    outcome = app.ask(server, *agent(app, functions.group(confirm=False), style=style), "?")

    assert (outcome.status, functions.n_requests) == (0, 0)


def test_a_call_out_of_a_reply_is_not_made(app, server, functions):
    other = AS_FENCE.replace("USD", "EUR")
    functions.play(respond(f"Usage:\n{AS_FENCE.replace('USD', 'GBP')}\nor\n{other}"))
    server.play(say(AS_FENCE), say(other))

    outcome = app.ask(server, *agent(app, functions.group(confirm=False), style="fenced"), "?")

    assert (outcome.status, functions.n_requests) == (0, 1)


def test_a_later_question_can_have_the_same_call(app, server, functions):
    functions.play("150", "151")
    server.play(*[say(f"I will look it up.\n{AS_FENCE}"), say("Done.")] * 2)

    app.ask(server, *agent(app, functions.group(confirm=False), style="fenced"), "Rate?", "Now?")

    assert functions.n_requests == 2


def test_json_has_declared_types_whole_replies_and_missed_calls(app, server, functions):
    rows = json.dumps(list(range(3000)))
    functions.play(respond(rows), respond("Sold out", "FAILURE"))
    server.play(call("order", price=5), call("order", price=6), say("Done."))

    outcome = app.ask(server, *agent(app, functions.group(ORDER, confirm=False)), "?")

    shown = outcome.traces("invocationInput")[0]["actionGroupInvocationInput"]["parameters"]
    assert shown == functions.events[0]["parameters"]
    assert shown == [{"name": "price", "type": "number", "value": "5"}]
    assert outcome.traces("observation")[0]["actionGroupInvocationOutput"]["text"] == rows
    assert len(outcome.notices("missed-call")) == 1


def test_a_schema_is_put_as_providers_take_it(app, server, functions):
    schema = {
        "properties": {
            "id": {"type": "integer", "maximum": 2**64 - 1},
            "rows": {"anyOf": [{"type": "array", "items": {"type": ["array", "null"]}}]},
        },
        "oneOf": [{"required": ["id"]}, {"properties": {"city": {"type": "string"}}}],
        "not": {"required": ["id", "city"]},
    }
    server.play(say("Hello."))

    app.ask(server, *agent(app, functions.group({"name": "find", "inputSchema": schema})), "?")

    assert server.requests[0]["tools"][0]["function"]["parameters"] == {
        "type": "object",
        "properties": {
            "id": {"type": "integer", "maximum": float(2**64 - 1)},
            "rows": {
                "anyOf": [{"type": "array", "items": {"type": ["array", "null"], "items": {}}}]
            },
            "city": {"type": "string"},
        },
    }


@pytest.fixture(params=["anthropic", "bedrock"])
def provider(request, app):
    module = pytest.importorskip(f"support.{request.param}_server")
    mock = getattr(module, f"{request.param.title()}Server")()
    if request.param == "bedrock":
        app.env["AWS_ACCESS_KEY_ID"], app.env["AWS_SECRET_ACCESS_KEY"] = mock.credentials
    yield mock
    mock.close()


def test_other_providers_take_calls_and_their_history(app, provider, functions):
    group = functions.group(ORDER, {"name": "x." * 50}, confirm=False)
    bare = ("rates__" + "x_" * 50)[:64]
    functions.play("1", respond(""), respond("No", "FAILURE"))
    calls = [("order", {"id": LONG}), (bare, {}), ("order", {"price": 0.1})]
    provider.play(Reply("", calls), say("Done."), say("Still."), say("Yes."))

    first = app.ask(provider, *agent(app, group), "?")
    with_others = app.ask(provider, *agent(app, functions.group()), "--continue", "?")
    with_none = app.ask(provider, *agent(app), "--continue", "?")

    assert [one.status for one in (first, with_others, with_none)] == [0, 0, 0]
    assert sent(functions) == [{"id": str(LONG)}, {}, {"price": "0.1"}]
    assert bare in json.dumps(provider.requests[-1]["messages"])
