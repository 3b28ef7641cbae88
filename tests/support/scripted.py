"""A model server on loopback that says what it is told to, in four providers' wire formats."""

import json
import math
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKENS_IN, TOKENS_OUT = 100, 10


@dataclass(frozen=True)
class Say:
    """A successful call. `end` is "stop", "length" or "refusal"."""

    text: str = ""
    end: str = "stop"
    delay: float = 0
    reasoning: str = ""
    tokens_in: int = TOKENS_IN
    weighed: tuple = ()
    """Each token of the text, with the probabilities of the tokens that could stand there."""


@dataclass(frozen=True)
class Fail:
    """Any other response. `body` is an error's message, a whole JSON object, or raw bytes."""

    status: int
    body: str | dict | bytes = "It failed."
    headers: dict = field(default_factory=dict)


HANG_UP = object()


@dataclass(frozen=True)
class Received:
    path: str
    headers: dict
    """With lower-case names."""
    body: dict
    prompt: str
    """The text of every turn, joined."""
    time: float


class ScriptedServer:
    """`script(prompt)` returns a reply's text, a `Say`, a `Fail` or `HANG_UP`. It may sleep.

    `url` is the address for OpenAI's format; `root` for Anthropic's, Gemini's and Ollama's.
    `requests` holds the calls for a reply, and `lookups` all the others.
    """

    def __init__(self, script, models=("x",)):
        self.script, self.models = script, models
        self.requests, self.lookups = [], []

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.scripted = self
        self.root = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.root}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        self._server.scripted = None


def in_turn(*steps):
    """A script that takes these steps one call after another, and then repeats the last."""
    waiting = list(steps)
    return lambda _: waiting.pop(0) if len(waiting) > 1 else waiting[0]


class _Server(ThreadingHTTPServer):
    request_queue_size = 512


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError):  # The client gave up waiting.
            super().handle()

    def finish(self):
        with suppress(ConnectionError):
            super().finish()

    def do_GET(self):
        scripted = self.server.scripted
        scripted.lookups.append(self._received({}))
        if self.path == "/api/tags":
            self._send(200, {"models": [{"name": name} for name in scripted.models]})
        elif self.path == "/v1/models":
            self._send(200, {"data": [{"id": name} for name in scripted.models]})
        else:
            self._send(404, {"error": "No such page."})

    def do_POST(self):
        scripted = self.server.scripted
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        received = self._received(body)
        wire = next((w for end, w in _WIRES.items() if end in self.path), None)
        step = HANG_UP
        if scripted:
            (scripted.requests if wire else scripted.lookups).append(received)
            step = scripted.script(received.prompt) if wire else Fail(404, "No such page.")
        if step is HANG_UP:
            self.close_connection = True
        elif isinstance(step, Fail):
            error = {"error": {"message": step.body}} if isinstance(step.body, str) else step.body
            self._send(step.status, error, step.headers)
        else:
            say = Say(step) if isinstance(step, str) else step
            time.sleep(say.delay)
            stream = body.get("stream") or "streamGenerate" in self.path
            content = wire(say, re.findall(r"(?s).{1,7}", say.text) if stream else None)
            self._send(200, content, {"Content-Type": "text/event-stream"} if stream else {})

    def _received(self, body):
        headers = {name.lower(): value for name, value in self.headers.items()}
        turns = [body.get(part, []) for part in ("system", "messages", "contents")]
        return Received(self.path, headers, body, "\n\n".join(_texts(turns)), time.monotonic())

    def _send(self, status, content, headers=None):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        usual = {"Content-Type": "application/json", "Content-Length": len(data)}
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)


def _texts(value):
    if isinstance(value, str):
        return [value]
    if isinstance(value, dict):
        value = [value.get(name, []) for name in ("content", "parts", "text")]
    return [text for part in value for text in _texts(part)]


def _events(events, last=""):
    lines = (
        (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
        for event in events
    )
    return ("".join(lines) + last).encode()


def _weighed(token, rivals):
    def entry(text):
        return {"token": text, "logprob": math.log(rivals.get(text, 1)), "bytes": None}

    return entry(token) | {"top_logprobs": list(map(entry, rivals))}


def _openai(say, pieces):
    end = {"refusal": "content_filter"}.get(say.end, say.end)
    head = {"id": "1", "created": 1, "model": "x", "object": "chat.completion"}
    usage = {"prompt_tokens": say.tokens_in, "completion_tokens": TOKENS_OUT}
    usage["total_tokens"] = sum(usage.values())
    thought = {"reasoning_content": say.reasoning} if say.reasoning else {}
    if pieces is None:
        message = {"role": "assistant", "content": say.text, **thought}
        choice = {"index": 0, "message": message, "finish_reason": end}
        if say.weighed:
            choice["logprobs"] = {"content": [_weighed(*token) for token in say.weighed]}
        return {**head, "choices": [choice], "usage": usage}
    head["object"] = "chat.completion.chunk"
    deltas = [{"role": "assistant", **thought}, *({"content": piece} for piece in pieces)]
    choices = [{"index": 0, "delta": delta, "finish_reason": None} for delta in deltas]
    choices.append({"index": 0, "delta": {}, "finish_reason": end})
    chunks = [{**head, "choices": [choice]} for choice in choices]
    return _events([*chunks, {**head, "choices": [], "usage": usage}], "data: [DONE]\n\n")


def _anthropic(say, pieces):
    end = {"stop_reason": {"stop": "end_turn", "length": "max_tokens"}.get(say.end, say.end)}
    usage = {"input_tokens": say.tokens_in, "output_tokens": TOKENS_OUT}
    head = {"id": "1", "type": "message", "role": "assistant", "model": "x", "usage": usage}
    if pieces is None:
        thought = [{"type": "thinking", "thinking": say.reasoning, "signature": "s"}]
        content = [*(thought if say.reasoning else []), {"type": "text", "text": say.text}]
        return {**head, "content": content, **end}
    block = {"type": "text", "text": ""}
    deltas = [{"type": "text_delta", "text": piece} for piece in pieces]
    return _events(
        [
            {"type": "message_start", "message": {**head, "content": []}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": end, "usage": {"output_tokens": TOKENS_OUT}},
            {"type": "message_stop"},
        ]
    )


def _gemini(say, pieces):
    def chunk(parts, **more):
        return {"candidates": [{"content": {"role": "model", "parts": parts}, "index": 0, **more}]}

    usage = {"promptTokenCount": say.tokens_in, "candidatesTokenCount": TOKENS_OUT}
    usage["totalTokenCount"] = sum(usage.values())
    end = {"stop": "STOP", "length": "MAX_TOKENS", "refusal": "SAFETY"}[say.end]
    thought = [{"text": say.reasoning, "thought": True}] if say.reasoning else []
    parts = [*thought, {"text": say.text}] if pieces is None else [{"text": ""}]
    last = {**chunk(parts, finishReason=end), "usageMetadata": usage}
    return last if pieces is None else _events([*(chunk([{"text": p}]) for p in pieces), last])


def _ollama(say, pieces):
    def chunk(text, **more):
        message = {"role": "assistant", "content": text, **more}
        return {"model": "x", "created_at": "2026-01-01T00:00:00Z", "message": message}

    end = {"done": True, "done_reason": say.end}
    end |= {"prompt_eval_count": say.tokens_in, "eval_count": TOKENS_OUT}
    if pieces is None:
        return chunk(say.text, **({"thinking": say.reasoning} if say.reasoning else {})) | end
    chunks = [*(chunk(piece) | {"done": False} for piece in pieces), chunk("") | end]
    return "".join(json.dumps(each) + "\n" for each in chunks).encode()


_WIRES = {
    "/chat/completions": _openai,
    "/messages": _anthropic,
    "enerateContent": _gemini,
    "/api/chat": _ollama,
}
