"""An MCP server with faults to order. Usage: fake_mcp_server.py [MANNER]

It appends each message that it gets to $LOG, with its process ID.
"""

import json
import os
import signal
import subprocess
import sys
import time

MANNER = sys.argv[1] if len(sys.argv) > 1 else ""
LOG = os.open(os.environ["LOG"], os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
STATELESS = "2026-07-28"
PAGES = [
    [{"name": "first", "description": "一\u0007番目", "inputSchema": {"type": "object"}}, None],
    [{"name": "has space"}, {"name": "list", "inputSchema": {"type": "array"}}, {"name": 7}],
    [{"name": "vast", "inputSchema": {"title": "x" * 70000}}, {"name": "first"}],
    [{"name": "bare", "title": "Bare"}, {"name": "wordy", "description": "é" * 30000}],
]


def note(message):
    os.write(LOG, f"{os.getpid()} {json.dumps(message)}\n".encode())


def receive():
    line = sys.stdin.readline()
    if not line:
        note("end of input")
        time.sleep(600 if MANNER == "stubborn" else 0)
        sys.exit()
    note(json.loads(line))
    return json.loads(line)


def send(**fields):
    print(json.dumps({"jsonrpc": "2.0", **fields}), flush=True)


def text(value):
    return {"result": {"content": [{"type": "text", "text": value}]}}


def initialize(params):
    if MANNER == "stateless":
        return {"error": {"code": -32022, "message": "No", "data": {"supported": [STATELESS]}}}
    if MANNER == "mute":
        return None
    version = MANNER if MANNER[:1].isdigit() else params["protocolVersion"]
    return {"result": {"protocolVersion": version, "capabilities": {"tools": {}}}}


def list_tools(params):
    if MANNER == "circle":
        return {"result": {"tools": [], "nextCursor": "again"}}
    page = int(params.get("cursor", 0))
    more = {"nextCursor": str(page + 1)} if page + 1 < len(PAGES) else {}
    return {"result": {"tools": PAGES[page], **more}}


def chat():
    print('Starting…\n{"id": 2}\n{broken\n[]\r\n', flush=True)
    print("noise\n" * 50000, file=sys.stderr, flush=True)
    send(method="notifications/message", params={"level": "info", "data": "busy"})
    send(id=999, result={})
    send(id="p", method="ping")
    send(id=2, method="sampling/createMessage", params={})
    return text(json.dumps([receive(), receive()]))


def call(message):
    name, arguments = message["params"]["name"], message["params"]["arguments"]
    secret = os.environ.get("TOKEN", "")
    match name:
        case "raw":
            print(f'{{"jsonrpc":"2.0","id":{message["id"]},{arguments["members"]}}}', flush=True)
        case "pid":
            return text(str(os.getpid()))
        case "echo":
            return text(json.dumps(message["params"]))
        case "surroundings":
            return text(json.dumps({"env": dict(os.environ), "args": sys.argv[1:]}))
        case "large":
            return text("x" * arguments["bytes"])
        case "chat":
            return chat()
        case "child":
            return text(str(subprocess.Popen(["sleep", "600"]).pid))
        case "refuse":
            return {"error": {"code": -32602, "message": f"Bad token {secret}"}}
        case "die":
            subprocess.Popen(["sleep", "600"])
            sys.exit("early\n" * 50000 + f"It broke with {secret}")
        case "deaf":
            os.close(0)
            send(id=message["id"], **text("bye"))
            time.sleep(0.2)
            os._exit(3)
        case "flood":
            while True:
                sys.stdout.write("x" * 65536)
        case "stick":
            time.sleep(600)
    return None


if MANNER == "stubborn":
    signal.signal(signal.SIGTERM, lambda *_: note("SIGTERM"))

while True:
    message = receive()
    handlers = {"initialize": initialize, "tools/list": list_tools, "ping": lambda _: text("")}
    if message["method"] == "tools/call":
        response = call(message)
    else:
        response = handlers.get(message["method"], lambda _: None)(message.get("params"))
    if response:
        send(id=message["id"], **response)
