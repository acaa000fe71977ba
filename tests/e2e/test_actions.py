"""Functions behind a URL and behind Lambda, called from `ask`."""

import json
import signal
import sys

import pytest
from support.app import ROOT, wait_until
from support.function_server import ARN, RATE, FunctionServer, Raw, agent, call, respond, told
from support.office import pdf
from support.scripted_server import Refusal, run, say

POWERTOOLS = ROOT / "_build/powertools"


@pytest.fixture
def bedrock():
    return pytest.importorskip("support.bedrock_server")


@pytest.fixture
def powertools(bedrock, monkeypatch):
    if not (POWERTOOLS / "aws_lambda_powertools").exists():
        pytest.skip("needs the AWS Powertools that build-aux/test installs")
    monkeypatch.setattr(sys, "path", [*sys.path, str(POWERTOOLS)])


@pytest.fixture
def functions(app):
    mock = FunctionServer()
    app.env |= mock.aws_environment
    yield mock
    mock.close()


def call_each(app, server, functions, *answers, **group):
    functions.play(*answers)
    server.play(*(call("rate", currency="USD", days=n) for n in range(len(answers))), say("Done."))
    options = agent(app, functions.group(confirm=False, **group))
    outcome = app.ask(server, *options, "--max-steps", 20, "How much?")
    assert outcome.status == 0, outcome.stderr
    assert functions.n_requests == len(answers)
    return told(server)


def stored_bytes(app):
    return b"".join(path.read_bytes() for path in app.data.rglob("*") if path.is_file())


@pytest.mark.parametrize("executor", ["lambda", "url"])
@pytest.mark.usefixtures("powertools")
def test_a_handler_written_for_bedrock_works_unchanged(app, server, functions, executor):
    from aws_lambda_powertools import event_handler
    from aws_lambda_powertools.utilities.data_classes import BedrockAgentFunctionEvent

    resolver = event_handler.BedrockAgentFunctionResolver()

    @resolver.tool()
    def convert(amount: float, count: int, city: str, exact: bool, tags: str):
        return event_handler.BedrockFunctionResponse(
            {"total": amount * count, "city": city, "exact": exact, "tags": json.loads(tags)},
            session_attributes={"desk": "7"},
            prompt_session_attributes={"quote": "a"},
        )

    types = {
        "amount": "number",
        "count": "integer",
        "city": "string",
        "exact": "boolean",
        "tags": "array",
    }
    function = {"name": "convert", "parameters": {name: {"type": types[name]} for name in types}}
    step = call("convert", amount=0.1, count="5", city="福岡", exact=False, tags=["a", 2])
    functions.play(*[lambda event: resolver.resolve(event, None)] * 3)
    server.play(step, step, say("Done."), step, say("Done."))

    options = agent(app, functions.group(function, executor=executor))
    outcome = app.ask(server, *options, "--allow-calls", "換算して", "Again")

    assert outcome.status == 0, outcome.stderr
    assert told(server)[0] == '{"total": 0.5, "city": "福岡", "exact": false, "tags": ["a", 2]}'
    first, second, third = map(BedrockAgentFunctionEvent, functions.events)
    assert len(functions.events[0]) == 9
    assert (first.message_version, first.input_text) == ("1.0", "換算して")
    assert (first.action_group, first.function) == ("rates", "convert")
    trace = outcome.events("trace")[0]
    assert (first.session_id, first.agent.id) == (trace["sessionId"], trace["agentId"])
    assert (first.agent.name, first.agent.alias, first.agent.version) == (
        "Treasury",
        "TSTALIASID",
        "DRAFT",
    )
    assert {one.name: one.type for one in first.parameters} == types
    assert [one.value for one in first.parameters] == ["0.1", "5", "福岡", "false", '["a",2]']
    carried = [(e.session_attributes, e.prompt_session_attributes) for e in (first, second, third)]
    assert carried == [({}, {}), ({"desk": "7"}, {"quote": "a"}), ({"desk": "7"}, {})]


def test_json_has_bedrocks_shapes(app, server, functions, bedrock):
    functions.play(respond("150.2"), respond("No such currency", "REPROMPT"))
    server.play(call("rate", currency="USD", days="3"), call("rate", currency="X"), say("Done."))

    outcome = app.ask(server, *agent(app, functions.group(executor="lambda")), "--allow-calls", "?")

    bedrock.check_steps(outcome)
    assert outcome.traces("invocationInput")[0]["actionGroupInvocationInput"] == {
        "actionGroupName": "rates",
        "function": "rate",
        "executionType": "LAMBDA",
        "parameters": [
            {"name": "currency", "type": "string", "value": "USD"},
            {"name": "days", "type": "integer", "value": "3"},
        ],
    }
    replied, failed, _ = outcome.traces("observation")
    assert replied["actionGroupInvocationOutput"]["text"] == "150.2"
    assert "No such currency" in failed["repromptResponse"]["text"]


def test_json_shows_a_search_as_a_lookup(app, server, bedrock):
    app.write("travel.pdf", pdf("Welcome.", "Taxis are refunded up to 80 euros."))
    server.play(call("search_documents", query="taxi"), call("search_documents"), say("Done."))

    outcome = app.ask(server, *agent(app, documents=["travel.pdf"]), "?")

    bedrock.check_steps(outcome)
    assert outcome.traces("invocationInput")[0]["knowledgeBaseLookupInput"]["text"] == "taxi"
    found, failed, _ = outcome.traces("observation")
    [reference] = found["knowledgeBaseLookupOutput"]["retrievedReferences"]
    assert reference["content"]["text"] == "Taxis are refunded up to 80 euros."
    assert reference["location"]["customDocumentLocation"]["id"] == "travel.pdf"
    assert reference["metadata"]["x-amz-bedrock-kb-document-page-number"] == 2
    assert failed["repromptResponse"]["source"] == "KNOWLEDGE_BASE"


def test_a_call_that_never_left_can_be_made_again(app, server, functions):
    missing = {"mcp": {"command": str(app.home / "no-such-program")}}
    other = functions.group(
        RATE | {"name": "other"},
        actionGroupName="other",
        actionGroupExecutor=missing,
        confirm=False,
    )
    functions.close()
    server.play(*(call(name, currency="USD") for name in ["rate", "other"] * 2), say("Done."))

    app.ask(server, *agent(app, functions.group(confirm=False), other), "?")

    assert "Could not reach 127.0.0.1" in told(server)[0]
    assert ["was not carried out" in result for result in told(server)] == [True] * 4


def test_ask_declines_unless_allowed(app, server, functions):
    options = [*server.options, *agent(app, functions.group())]
    functions.play({"yen": 150})
    server.play(
        call("rate", currency="USD"), say("Unknown."), call("rate", currency="USD"), say("150")
    )

    declined = app.run("ask", *options, "How much?")
    assert (declined.status, declined.stdout, functions.n_requests) == (0, "Unknown.\n", 0)
    assert "rate (currency: USD)" in declined.stderr
    assert "--allow-calls" in declined.stderr
    assert "Do not try this call again" in told(server)[0]

    allowed = app.run("ask", *options, "--allow-calls", "How much?")
    assert (allowed.stdout, functions.n_requests) == ("150\n", 1)
    assert f"Called rate (currency: USD) at {functions.url}\n" in allowed.stderr


def test_wrong_arguments_are_not_sent(app, server, functions):
    server.play(call("rate", days="soon", city="x"), say("Sorry."))

    app.ask(server, *agent(app, functions.group()), "--allow-calls", "?")

    assert functions.n_requests == 0
    for part in ["“currency” is required", "“days” must be", "no parameter “city”"]:
        assert part in told(server)[0]


def test_any_other_body_from_a_url_is_the_result(app, server, functions):
    shift_jis = {"Content-Type": "text/csv; charset=Shift_JIS"}
    results = call_each(
        app,
        server,
        functions,
        Raw(b'\xef\xbb\xbf{"id": 12345678901234567890, "response": 0.1}'),
        Raw("円,①\r\n1,2\r\n".encode("cp932"), headers=shift_jis),
        Raw(b"1\x1f2\r3\x004\xff\x1b[0m"),
        respond("before\0after"),
        Raw(status=204),
    )

    assert results == [
        '{"id": 12345678901234567890, "response": 0.1}',
        "円,①\n1,2",
        "1 2\n3\ufffd4\ufffd [0m",
        "before\ufffdafter",
        "The function ran, and its reply is empty.",
    ]


def test_each_failure_of_a_url_is_told_and_sent_once(app, server, functions):
    failures = [
        (Raw(b"Busy", 503, {"Retry-After": "0"}), "error 503.\nBusy", True),
        (Raw(b"Elsewhere", 421), "error 421", False),
        (Raw(status=401, headers={"WWW-Authenticate": 'Basic realm="x"'}), "token", False),
        (Raw(status=307, headers={"Location": functions.url}), "another address", True),
        (Raw(status=303, headers={"Location": functions.url}), "another address", True),
        (Raw(fault="cut"), "connection ended", True),
        (Raw(b"[1, 2", headers={"Content-Length": "9"}), "connection ended", True),
        (
            Raw(b"9\r\n[1, 2", headers={"Transfer-Encoding": "chunked"}),
            "connection ended",
            True,
        ),
        (Raw(b"1" * (8 * 2**20 + 1)), "larger than 8.0", True),
        (respond({"not": "text"}), "not in Bedrock’s format", True),
        (Raw(b'{"messageVersion": "1.0", "response": {'), "not in Bedrock’s format", True),
        (
            respond("The database is down", "FAILURE"),
            "The database is down\nThat is an error",
            False,
        ),
    ]

    results = call_each(app, server, functions, *(answer for answer, _, _ in failures))

    for result, (_, words, uncertain) in zip(results, failures, strict=True):
        assert words in result
        assert ("may have taken effect" in result) == uncertain, result


@pytest.mark.usefixtures("bedrock")
def test_failures_of_lambda_are_told_without_keys(app, server, functions):
    token = functions.credentials[2]
    thrown = json.dumps({"errorType": "KeyError", "errorMessage": f"no {token}", "stackTrace": []})
    crashed, unformatted, throttled, echoed = call_each(
        app,
        server,
        functions,
        Raw(thrown.encode(), headers={"X-Amz-Function-Error": "Unhandled"}),
        {"statusCode": 200, "body": "150"},
        Raw(b'{"message": "Rate Exceeded."}', 429),
        respond(f"Got {token}", sessionAttributes={"token": token}),
        executor="lambda",
    )

    assert "KeyError: no [secret]" in crashed
    assert "not in Bedrock’s format" in unformatted
    assert "Rate Exceeded.\nThe call was not carried out." in throttled
    assert echoed == "Got [secret]"
    assert token.encode() not in stored_bytes(app)


@pytest.mark.usefixtures("bedrock")
def test_lambda_signs_with_the_groups_profile(app, server, functions):
    app.env["AWS_ENDPOINT_URL"] = app.env.pop("AWS_ENDPOINT_URL_LAMBDA") + "/"
    functions.credentials = ("AKIDOFFICE", "office/secret")
    app.folder(".aws")
    app.write(
        ".aws/credentials",
        "[office]\naws_access_key_id=AKIDOFFICE\naws_secret_access_key=office/secret\n",
    )
    profiles = {"a": "office", "b": "", "c": "missing"}
    groups = [
        functions.group(
            actionGroupName=name, actionGroupExecutor={"lambda": ARN, "awsProfile": profile}
        )
        for name, profile in profiles.items()
    ]
    functions.play(respond("150"))
    server.play(*(call(f"{name}__rate", currency="USD") for name in profiles), say("Done."))

    app.ask(server, *agent(app, *groups), "--allow-calls", "?")

    signed, refused, unsigned = told(server)
    assert (signed, functions.n_requests) == ("150", 2)
    assert "AWS refused the call" in refused
    assert "the profile “missing”" in unsigned


@pytest.mark.usefixtures("bedrock")
def test_attributes_stay_with_their_owner(app, server, functions):
    other = functions.group(RATE | {"name": "other"}, executor="lambda", actionGroupName="other")
    functions.play(respond("1", sessionAttributes={"desk": "7"}), respond("2"), respond("3"))
    server.play(*(call(name, currency="USD") for name in ["rate", "other", "rate"]), say("Done."))

    app.ask(server, *agent(app, functions.group(), other), "--allow-calls", "?")

    assert [event["sessionAttributes"] for event in functions.events] == [{}, {}, {"desk": "7"}]


def test_no_retry_repeats_a_call(app, server, functions):
    step = call("rate", currency="USD")
    busy = Refusal(429, "Slow down", {"retry-after-ms": "1"})
    functions.play(Raw(fault="hang"))
    server.play(step, busy, step, say("It did not reply."))

    outcome = app.ask(server, *agent(app, functions.group(confirm=False, timeoutSeconds=2)), "?")

    overdue, again = told(server)
    assert outcome.notices("retrying")
    assert "did not reply within 2 seconds.\nThe call may have taken effect." in overdue
    assert "not allowed" in again
    assert functions.n_requests == 1


def test_stop_says_that_the_call_may_have_taken_effect(app, server, functions):
    functions.play(Raw(fault="hang"))
    server.play(call("rate", currency="USD"))
    process = app.start("ask", *server.options, *agent(app, functions.group(confirm=False)), "?")

    wait_until(lambda: functions.events)
    process.send_signal(signal.SIGINT)
    outcome = app.finish(process)

    assert (outcome.status, functions.n_requests) == (1, 1)
    assert "The call may have taken effect." in outcome.stderr


def test_code_reads_the_whole_of_a_long_reply(app, server, functions):
    rows = [{"city": "福岡", "yen": 1000.25 + n} for n in range(2000)]
    functions.play(respond(json.dumps(rows)))
    code = "import json\nprint(sum(row['yen'] for row in json.load(open('input/rate-1.json'))))"
    server.play(call("rate", currency="USD"), run(code), say("Done."))

    options = agent(app, functions.group(confirm=False), codeInterpreter=True)
    outcome = app.ask(server, *options, "Total?")

    assert "cannot be called from Python" in server.requests[0]["messages"][0]["content"]
    assert len(told(server)[0]) < 4500
    assert "left out" in told(server)[0]
    assert "input/rate-1.json" in told(server)[0]
    assert outcome.results[0]["executionOutput"].strip() == "3999500.0"
