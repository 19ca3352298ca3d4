"""A threaded HTTP server on 127.0.0.1 that records requests and answers from a script.

with Loopback(chat_endpoint(lambda body: "yes")) as server:
    model = open_model("any", base_url=server.url)
"""

import json
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Received:
    path: str
    headers: dict  # names in lower case
    body: object
    port: int  # the client's, which tells connections apart


@dataclass(frozen=True)
class Response:
    """`body` is sent as JSON unless it is bytes. None drops the connection without an answer."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


class Loopback:
    """Each step is a Response, a body, or a function from a Received to either. The last step repeats."""

    def __init__(self, *steps):
        self.requests = []
        self._steps = steps
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.answer = self._answer
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, received):
        with self._lock:
            step = self._steps[min(len(self.requests), len(self._steps) - 1)]
            self.requests.append(received)
        answer = step(received) if callable(step) else step
        return answer if isinstance(answer, Response) else Response(answer)


def completion(content, *, finish="stop", usage=(10, 5), **message):
    """A Chat Completions body. `usage` is prompt and completion tokens, a whole usage object, or None."""
    if isinstance(usage, tuple):
        usage = {"prompt_tokens": usage[0], "completion_tokens": usage[1], "total_tokens": sum(usage)}
    message = {"role": "assistant", "content": content, **message}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": "loopback",
        "choices": [{"index": 0, "finish_reason": finish, "message": message}],
        "usage": usage,
    }


def chat_endpoint(answer, *, delay=0.0):
    """A step that speaks Chat Completions. `answer` maps a request body to text, a dict or a Response."""

    def step(received):
        time.sleep(delay)
        reply = answer(received.body)
        if isinstance(reply, Response):
            return reply
        text = reply if isinstance(reply, str) else json.dumps(reply)
        return completion(text, usage=(len(json.dumps(received.body["messages"])) // 4, len(text) // 4 + 1))

    return step


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # a test may kill its client
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        if len(data := self.rfile.read(size := int(self.headers["Content-Length"]))) < size:
            return  # the client was killed
        body = json.loads(data)
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.answer(Received(self.path, headers, body, self.client_address[1]))
        if response.body is None:
            self.close_connection = True
            return
        raw = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        sent = {"Content-Type": "application/json", "Content-Length": len(raw), **response.headers}
        for name, value in sent.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(raw)

    def log_message(self, *_):
        pass
