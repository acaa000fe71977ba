"""Amazon Bedrock's Converse API on loopback, with botocore as the judge of what goes over it."""

import hashlib
import json
import re
import struct
import sys
import zlib
from dataclasses import dataclass
from urllib.parse import unquote

import pytest

from support.app import ROOT
from support.scripted_server import DialectHandler, Reply, ScriptedServer, pieces

BOTOCORE = ROOT / "_build/botocore"
if not (BOTOCORE / "botocore").exists():
    pytest.skip("needs the botocore that build-aux/test installs", allow_module_level=True)
sys.path.insert(0, str(BOTOCORE))

from botocore import (  # noqa: E402
    auth,
    awsrequest,
    credentials,
    eventstream,
    loaders,
    model,
    validate,
)

MODEL = "jp.anthropic.claude-synthetic-v1:0"
API = model.ServiceModel(loaders.Loader().load_service_model("bedrock-runtime", "service-2"))
EVENTS = API.operation_model("ConverseStream").get_event_stream_output().members


class InvalidRequestError(Exception):
    pass


@dataclass
class Thoughtful:
    """A reply that starts with signed reasoning."""

    reasoning: str
    reply: Reply


def require(condition, message):
    if not condition:
        raise InvalidRequestError(message)


def check_shape(value, shape):
    report = validate.ParamValidator().validate(value, shape)
    require(not report.has_errors(), report.generate_report())


def check_steps(outcome):
    """Checks the calls and results that --json printed against InvokeAgent's model."""
    agents = loaders.Loader().load_service_model("bedrock-agent-runtime", "service-2")
    shapes = model.ServiceModel(agents).shape_for("OrchestrationTrace").members
    for name in ["invocationInput", "observation"]:
        require(outcome.traces(name), f"there is no {name}")
        for step in outcome.traces(name):
            check_shape(step, shapes[name])


def frame(name, payload):
    check_shape(payload, EVENTS[name])
    headers = {":event-type": name, ":content-type": "application/json", ":message-type": "event"}
    head = b"".join(
        bytes([len(key)]) + key.encode() + struct.pack(">BH", 7, len(value)) + value.encode()
        for key, value in headers.items()
    )
    body = json.dumps({**payload, "p": "abcd"}, ensure_ascii=False).encode()
    data = struct.pack(">II", 16 + len(head) + len(body), len(head))
    data += struct.pack(">I", zlib.crc32(data)) + head + body
    data += struct.pack(">I", zlib.crc32(data))

    reader = eventstream.EventStreamBuffer()
    reader.add_data(data)
    assert [(read.headers, read.payload) for read in reader] == [(headers, body)]
    return data


def blocks_of(message, kind):
    return [block[kind] for block in message["content"] if kind in block]


def sign_reasoning(request, position, text):
    """Binds reasoning to the instructions and to what was said before it."""
    said = [blocks_of(message, "text") for message in request["messages"][:position]]
    return hashlib.sha256(json.dumps([request["system"][0], said, text]).encode()).hexdigest()


def check_messages(request):
    unanswered = []
    for position, message in enumerate(request["messages"]):
        require(message["role"] == ("user", "assistant")[position % 2], "roles must alternate")
        require(message["content"], "the content field is empty")
        results = blocks_of(message, "toolResult")
        answered = sorted(result["toolUseId"] for result in results)
        require(answered == sorted(unanswered), "toolResult blocks must match the toolUse blocks")
        for holder in [message, *results]:
            require(holder["content"], "a toolResult is empty")
            require(all(map(str.strip, blocks_of(holder, "text"))), "a text field is blank")
        unanswered = [use["toolUseId"] for use in blocks_of(message, "toolUse")]
        require("toolConfig" in request or not unanswered, "toolConfig must be defined")
        for reasoning in blocks_of(message, "reasoningContent"):
            signed = reasoning["reasoningText"]
            require(
                signed["signature"] == sign_reasoning(request, position, signed["text"]),
                "The `thinking` block is bound to a different conversation",
            )
    require(len(request["messages"]) % 2, "a conversation must end with a user message")


def deltas_of(block):
    if "text" in block:
        return [{"text": piece} for piece in pieces(block["text"])]
    if "toolUse" in block:
        arguments = json.dumps(block["toolUse"]["input"])
        return [{"toolUse": {"input": piece}} for piece in ["", *pieces(arguments)]]
    signed = block["reasoningContent"]["reasoningText"]
    parts = [{"text": piece} for piece in pieces(signed["text"])]
    return [{"reasoningContent": part} for part in [*parts, {"signature": signed["signature"]}]]


def check_signature(handler, body, service):
    """Its server has the `endpoint`, `region` and `credentials` to expect."""
    given = handler.headers.get("Authorization", "")
    parts = re.fullmatch(r"AWS4-HMAC-SHA256 .*, SignedHeaders=(.*), Signature=.*", given)
    require(parts, "Missing Authentication Token")
    keys = credentials.Credentials(*handler.server.credentials)
    require(handler.headers["X-Amz-Security-Token"] == keys.token, "The token is invalid")
    names = {"host", "x-amz-date", *parts[1].split(";")}
    names |= {"x-amz-security-token"} if keys.token else set()
    headers = {name: handler.headers[name] for name in names}
    request = awsrequest.AWSRequest(
        handler.command, handler.server.endpoint + handler.path, headers, body
    )
    request.context["timestamp"] = handler.headers["X-Amz-Date"]
    signer = auth.SigV4Auth(keys, service, handler.server.region)
    canonical = signer.canonical_request(request)
    signature = signer.signature(signer.string_to_sign(request, canonical), request)
    expected = f"Credential={signer.scope(request)}, SignedHeaders={parts[1]}, "
    require(
        given == f"AWS4-HMAC-SHA256 {expected}Signature={signature}",
        f"The request signature we calculated does not match. It should have been {canonical}",
    )


class Handler(DialectHandler):
    def refuse(self, status, message, headers=None):
        self.server.refusals.append(message)
        self.send_json(status, {"message": message}, headers)

    def authorized(self):
        try:
            self.check_sender(self.body.encode())
        except InvalidRequestError as fault:
            self.refuse(403, str(fault))
            return False
        return True

    def check_sender(self, body):
        given = self.headers.get("Authorization", "")
        if self.server.key:
            require(given == f"Bearer {self.server.key}", f"Authentication failed: {given}")
            return
        check_signature(self, body, "bedrock")

    def fault_in(self, request):
        """Also adds what the path says to the request, for tests to see."""
        route = re.fullmatch(r"/model/([^/:]+)/converse(-stream)?", self.path)
        if not route:
            return "no such operation"
        self.operation = API.operation_model("ConverseStream" if route[2] else "Converse")
        self.converse = request
        request["modelId"] = unquote(route[1])
        try:
            check_shape(request, self.operation.input_shape)
            check_messages(request)
        except InvalidRequestError as fault:
            return str(fault)
        request["operation"] = self.operation.name
        return None

    def is_check(self, request):
        return "system" not in request

    def stream(self, reply):
        content = []
        if isinstance(reply, Thoughtful):
            signature = sign_reasoning(
                self.converse, len(self.converse["messages"]), reply.reasoning
            )
            signed = {"text": reply.reasoning, "signature": signature}
            content, reply = [{"reasoningContent": {"reasoningText": signed}}], reply.reply
        content += [{"text": reply.text}] if reply.text else []
        for index, (name, arguments) in enumerate(reply.calls):
            use = {"toolUseId": f"tooluse_{len(self.server.requests)}_{index}", "name": name}
            content.append({"toolUse": {**use, "input": arguments}})

        stop = {"stopReason": reply.finish or ("tool_use" if reply.calls else "end_turn")}
        usage = {"inputTokens": 100, "outputTokens": 20, "totalTokens": 120}
        metadata = {"usage": usage, "metrics": {"latencyMs": 1}}
        if self.operation.has_event_stream_output:
            self.send_frames(reply, content, stop, metadata)
            return
        whole = {"output": {"message": {"role": "assistant", "content": content}}, **stop}
        check_shape(whole | metadata, self.operation.output_shape)
        self.send_json(200, whole | metadata)

    def send_frames(self, reply, content, stop, metadata):
        self.send_response(200)
        self.send_header("Content-Type", "application/vnd.amazon.eventstream")
        self.end_headers()
        self.wfile.write(frame("messageStart", {"role": "assistant"}))
        for index, block in enumerate(content):
            place = {"contentBlockIndex": index}
            if use := block.get("toolUse"):
                start = {"toolUse": {"toolUseId": use["toolUseId"], "name": use["name"]}}
                self.wfile.write(frame("contentBlockStart", {**place, "start": start}))
            for delta in deltas_of(block):
                self.wfile.write(frame("contentBlockDelta", {**place, "delta": delta}))
            self.wfile.write(frame("contentBlockStop", place))
        if reply.fault != "cut":
            self.wfile.write(frame("messageStop", stop) + frame("metadata", metadata))


class BedrockServer(ScriptedServer):
    """The script may hold Thoughtful replies too."""

    def __init__(self):
        super().__init__(Handler, "bedrock", "")
        self.options[-1] = MODEL
        self.refusals = []
        # Unless there is an API key: the access key, the secret key and any session token.
        self.credentials = ("AKIDSYNTHETIC", "synthetic/secret+key")
        self.region = "us-east-1"
