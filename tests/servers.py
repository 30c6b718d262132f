"""A stand-in for an OpenAI-compatible server, on loopback, which says what a test tells it to."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from mwp_core.language import LanguageModel


class Scripted(ThreadingHTTPServer):
    """`say` gets a request's last text and its body. It gives a reply, or a status and a body."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.requests, self.say = f"http://127.0.0.1:{self.server_port}/v1", [], None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def model(self, say, **how):
        self.say = say if callable(say) else lambda *_: say
        return LanguageModel("scripted", self.url, **{"cache": False, "retries": 0} | how)

    def handle_error(self, *_):
        """A client that has given up closes its end."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.headers, body))
        last = body["messages"][-1]["content"]
        said = self.server.say(last if isinstance(last, str) else last[-1]["text"], body)
        if isinstance(said, str):
            end = "length" if said.endswith("…") else "stop"
            choice = {"message": {"role": "assistant", "content": said}, "finish_reason": end}
            said = 200, json.dumps({"choices": [choice]})
        status, text, headers = (*said, {})[:3]
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [text] if isinstance(text, str) else text:
            self.wfile.write(piece.encode())
            time.sleep(0 if isinstance(text, str) else 0.1)

    def log_message(self, *_):
        pass
