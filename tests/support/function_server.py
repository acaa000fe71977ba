"""A function's URL and Lambda's Invoke API on loopback. botocore checks the signatures."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

from support.scripted_server import Reply

REGION = "ap-northeast-1"
ARN = f"arn:aws:lambda:{REGION}:123456789012:function:synthetic:live"
INVOKE_PATH = f"/2015-03-31/functions/{quote(ARN, safe='')}/invocations"
RATE = {
    "name": "rate",
    "description": "Yen for one unit of a currency",
    "parameters": {"currency": {"type": "string", "required": True}, "days": {"type": "integer"}},
}


@dataclass
class Raw:
    """A response as it goes over the wire. Any other answer is sent as JSON."""

    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    # "cut" closes the connection without a word; "hang" does so once the server closes.
    fault: str | None = None


def call(name, rationale="", /, **arguments):
    """For a model's script."""
    return Reply(rationale, [(name, arguments)])


def respond(body, state=None, **others):
    """An answer in Bedrock's format."""

    def answer(event):
        result = {"responseBody": {"TEXT": {"body": body}}}
        result |= {"responseState": state} if state else {}
        names = {"actionGroup": event["actionGroup"], "function": event["function"]}
        return {"messageVersion": "1.0", "response": names | {"functionResponse": result}, **others}

    return answer


def agent(app, *groups, style="native", **fields):
    """The options of `ask` for an agent with those groups."""
    file = {"agentName": "Treasury", "codeInterpreter": False, "actionGroups": groups, **fields}
    return ["--agent", app.write("agent.json", json.dumps(file)), "--call-style", style]


def told(server):
    """What the model was told of each call."""
    return [one["content"] for one in server.requests[-1]["messages"] if one["role"] == "tool"]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def find_refusal(self, body):
        if self.path != "/functions":
            # Only here, so that tests of a URL need no botocore.
            from support.bedrock_server import InvalidRequestError, check_signature

            try:
                check_signature(self, body, "lambda")
            except InvalidRequestError as fault:
                return Raw(json.dumps({"message": str(fault)}).encode(), 403)
            missing = Raw(b'{"Type": "User", "Message": "Function not found"}', 404)
            return None if self.path == INVOKE_PATH else missing
        token = self.server.token
        allowed = self.headers["Authorization"] == (token and f"Bearer {token}")
        return None if allowed else Raw(b"Wrong token", 401)

    def do_POST(self):
        self.server.n_requests += 1
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        answer = self.find_refusal(body) or self.server.next_answer(json.loads(body))
        if not isinstance(answer, Raw):
            answer = Raw(json.dumps(answer).encode())
        if answer.fault == "hang":
            self.server.closing.wait(120)
        if answer.fault:
            return
        try:
            self.send_response(answer.status)
            for name, text in {"Content-Length": len(answer.body), **answer.headers}.items():
                self.send_header(name, text)
            self.end_headers()
            self.wfile.write(answer.body)
        except ConnectionError:
            self.close_connection = True

    def do_GET(self):
        self.server.n_requests += 1
        self.send_error(405)


class FunctionServer(ThreadingHTTPServer):
    """Each item of the script is an answer, or a function from the event to one."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script = []
        # Those that were let in, and the count of all.
        self.events = []
        self.n_requests = 0
        self.token = None
        self.credentials = ("AKIDSYNTHETIC", "synthetic/secret+key", "synthetic/session+token")
        self.region = REGION
        self.endpoint = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.endpoint}/functions"
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def aws_environment(self):
        """Sends the program's Lambda calls here."""
        names = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")
        keys = dict(zip(names, self.credentials, strict=False))
        return {"AWS_ENDPOINT_URL_LAMBDA": self.endpoint, **keys}

    def group(self, *functions, executor="url", confirm=True, **fields):
        """An action group for an agent file; with RATE unless given other functions."""
        confirmation = {"requireConfirmation": "ENABLED" if confirm else "DISABLED"}
        return {
            "actionGroupName": "rates",
            "actionGroupExecutor": {executor: self.url if executor == "url" else ARN},
            "functionSchema": {"functions": [confirmation | one for one in functions or [RATE]]},
            **fields,
        }

    def play(self, *answers):
        self.script.extend(answers)

    def next_answer(self, event):
        self.events.append(event)
        answer = self.script.pop(0) if self.script else Raw(b"the script has ended", 400)
        return answer(event) if callable(answer) else answer

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()
