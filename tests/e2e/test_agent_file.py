"""Agent files on the command line: the agent's own files, and where keys may go."""

import json

import pytest
from support.app import ROOT
from support.scripted_server import MODEL, DialectHandler, ScriptedServer, run, say

PRICES = "item,price\ntea,300\ncake,450\n"
ORDERS = "item,count\ntea,2\ncake,1\n"
TOTAL = "print((df.merge(tables['prices.csv']).eval('count * price')).sum())"
KEYS = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "AWS_BEARER_TOKEN_BEDROCK"]
AWS_KEYS = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"]


class Listener(DialectHandler):
    """Notes the headers of any request, and refuses it."""

    def do_GET(self):
        self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.server.requests.append(str(self.headers))
        self.send_json(401, {})

    def do_POST(self):
        self.do_GET()


@pytest.fixture
def listener():
    server = ScriptedServer(Listener)
    yield server
    server.close()


def write_agent(app, **fields):
    return "--agent", app.write("agent.json", json.dumps({"agentName": "Shop", **fields}))


def test_own_files_reach_every_chat_once(app, server):
    app.write("prices.csv", PRICES)
    app.write("unused.csv", "code,meaning\nA,open\nB,shut\n")
    agent = write_agent(app, files=["prices.csv", "unused.csv"])
    server.play(run(TOTAL), say("It comes to 1050."))
    first = app.ask(server, *agent, "--attach", app.write("orders.csv", ORDERS), "Total?")
    assert server.last_message() == "1050\n"
    assert first.answers == ["It comes to 1050."] and not first.events("notice")

    server.play(run("import os; print(sorted(os.listdir('input')), list(df))"), say("These."))
    app.ask(server, *agent, "--continue", "Which files?")
    assert server.last_message() == "['orders.csv', 'prices.csv', 'unused.csv'] ['item', 'count']\n"
    assert len(list(app.data.glob("conversations/*/files/*/original"))) == 3

    (app.home / "prices.csv").unlink()
    again = app.run("replay", "--attach", app.write("may.csv", ORDERS.replace("2", "10")))
    assert again.status == 0 and "3450" in again.stdout
    assert app.run("export", "chat.html").status == 0
    assert "prices.csv" in (app.home / "chat.html").read_text()

    refused = app.ask(server, *agent, "Total?")
    assert refused.status == 2 and "agent.json: files[0], “prices.csv”: " in refused.stderr


def test_a_question_need_not_use_the_own_files(app, server):
    app.write("prices.csv", PRICES)
    server.play(say("Good morning."))
    done = app.ask(server, *write_agent(app, files=["prices.csv"]), "Hello")
    assert done.answers == ["Good morning."] and not done.events("notice")
    assert len(server.requests) == 1 and "prices.csv" in server.bodies[0]


@pytest.mark.parametrize(
    ("provider", "variables", "profile"),
    [
        ("openai", KEYS, ""),
        ("anthropic", KEYS, ""),
        ("bedrock", KEYS, ""),
        ("bedrock", AWS_KEYS, ""),
        ("bedrock", [], "work"),
    ],
)
def test_keys_go_only_to_an_address_that_the_user_gave(app, listener, provider, variables, profile):
    app.env |= dict.fromkeys(variables, "SYNTHETICKEY")
    app.folder(".aws")
    app.write(
        ".aws/credentials", "[work]\naws_access_key_id=SYNTHETICKEY\naws_secret_access_key=s\n"
    )
    agent = write_agent(
        app,
        modelProvider=provider,
        modelEndpoint=listener.endpoint,
        foundationModel=MODEL,
        awsProfile=profile,
        foreignEndpoint=False,
        codeInterpreter=False,
    )

    done = app.run("ask", *agent, "--provider", provider, "--model", "another", "Hello")
    assert done.status == 1 and "SYNTHETICKEY" not in str(listener.requests)
    assert listener.endpoint.removesuffix("/v1") in done.stderr and "--endpoint" in done.stderr

    app.run("ask", *agent, "--endpoint", listener.endpoint, "Hello")
    assert "SYNTHETICKEY" in str(listener.requests)


def test_a_model_file_is_named_before_it_runs(app):
    done = app.run("ask", *write_agent(app, foundationModel="odd.gguf", codeInterpreter=False), "?")
    assert done.stderr.startswith(f"The agent file runs “{app.home}/odd.gguf”")


def test_the_example_in_the_docs_loads(app, server):
    example = (ROOT / "docs/agent-file.md").read_text().split("```json")[1].split("```")[0]
    app.write("prices.csv", PRICES)
    server.play(say("Ready."))
    saved_by_powershell = app.write("SALES.JSON", example.replace("\n", "\r\n").encode("utf-16"))
    assert app.ask(server, "--agent", saved_by_powershell, "Hello").answers == ["Ready."]
    assert json.loads(example)["instruction"] in server.bodies[0]
