"""sandtally test, for an agent that calls functions."""

import json
import signal

from support.app import wait_until
from support.function_server import Raw, call, respond
from support.scripted_server import say

ASKING = call("rate", currency="USD")
RIGHT, WRONG = say("It is 151.25."), say("I cannot tell.")
STARTS_OVER = "can repeat calls"


def write_agent(app, group, n_tests):
    tests = [{"prompt": f"Rate {n}?", "expect": [{"number": 151.25}]} for n in range(n_tests)]
    agent = {"agentName": "Rates", "codeInterpreter": False, "actionGroups": [group]}
    app.write("agent.json", json.dumps(agent | {"tests": tests}))


def results_of(outcome):
    assert outcome.stdout, outcome.stderr
    tries = [test["attempts"][0] for test in json.loads(outcome.stdout)["tests"]]
    return [(one["outcome"], one["verdicts"][0]["text"]) for one in tries]


def test_calls_are_declined_unless_allowed_and_a_resumed_run_says_so(app, server, functions):
    write_agent(app, functions.group(), 2)
    command = ["test", "agent.json", "--json", *server.options]

    server.play(ASKING, WRONG, ASKING, RIGHT)
    declined = app.run(*command)
    (outcome, cause), (lucky, _) = results_of(declined)
    assert (declined.status, outcome, lucky, functions.n_requests) == (1, "error", "passed", 0)
    assert "“rate” was declined" in cause
    assert "--allow-calls" in declined.stderr
    assert STARTS_OVER not in declined.stderr

    server.play(ASKING)
    functions.play(Raw(fault="hang"))
    process = app.start(*command, "--resume", "--allow-calls")
    wait_until(lambda: functions.n_requests == 1)
    process.send_signal(signal.SIGINT)
    assert app.finish(process).stderr.endswith("calls that it has already made.\n")

    server.play(ASKING, RIGHT)
    functions.play(respond("151.25"))
    resumed = app.run(*command, "--resume", "--allow-calls")
    assert (resumed.status, functions.n_requests) == (0, 2)
    assert STARTS_OVER in resumed.stderr


def test_only_what_is_not_the_agents_fault_is_an_error(app, server, functions):
    write_agent(app, functions.group(confirm=False, timeoutSeconds=1), 5)
    server.play(*[ASKING, WRONG] * 4, call("rate", money="USD"), WRONG)
    functions.play(
        Raw(fault="cut"), Raw(fault="hang"), respond("No such currency", "FAILURE"), respond("7")
    )

    results = results_of(app.run("test", "agent.json", "--json", *server.options))

    assert [outcome for outcome, _ in results] == ["error", "error", "failed", "failed", "failed"]
    assert "“rate” got no reply" in results[0][1]
    assert "“rate” timed out" in results[1][1]
    assert functions.n_requests == 4
