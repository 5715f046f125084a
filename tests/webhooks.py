"""A receiver that answers as each service does, and verifies signatures with Python's own hmac."""

import base64
import hmac
import json
import threading
import time
from collections import defaultdict, deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from support import eventually

SERVICES = ("plain", "slack", "dingtalk", "wecom", "feishu")
TOKEN = "t0ken-of-the-bot"
KEY = b"\x00\xffthe signing key"
SECRETS = {
    "plain": "whsec_" + base64.b64encode(KEY).decode(),
    "dingtalk": "SEC1a2b3c",
    "feishu": "fei5hu-key",
}
ACCEPTED = {
    "plain": (204, ""),
    "slack": (200, "ok"),
    "dingtalk": (200, '{"errcode":0,"errmsg":"ok"}'),
    "wecom": (200, '{"errcode":0,"errmsg":"ok"}'),
    "feishu": (200, '{"code":0,"data":{},"msg":"success"}'),
}
BAD_SIGNATURE = {
    "plain": (401, ""),
    "dingtalk": (200, '{"errcode":310000,"errmsg":"sign not match"}'),
    "feishu": (200, '{"code":19021,"msg":"sign match fail"}'),
}


def signature(key, text):
    return base64.b64encode(hmac.digest(key, text, "sha256")).decode()


def is_signed(service, query, headers, raw):
    secret = SECRETS.get(service)
    if service == "plain":
        seconds = headers["webhook-timestamp"]
        expected = "v1," + signature(KEY, f"{headers['webhook-id']}.{seconds}.".encode() + raw)
        given = headers["webhook-signature"]
    elif service == "dingtalk":
        (millis,), (given,) = query["timestamp"], query["sign"]
        seconds, expected = int(millis) // 1000, signature(secret.encode(), f"{millis}\n{secret}".encode())
    elif service == "feishu":
        seconds, given = json.loads(raw)["timestamp"], json.loads(raw)["sign"]
        expected = signature(f"{seconds}\n{secret}".encode(), b"")
    else:
        return True
    return given == expected and abs(int(seconds) - time.time()) < 300


def shown_text(service, raw):
    """It fails for a message that is not in the service's format, or is over its limit."""
    body = json.loads(raw.decode())
    if service == "plain":
        return body["text"]
    if service == "slack":
        (block,) = body["blocks"]
        assert (block["type"], block["text"]["type"], body["mrkdwn"]) == ("section", "plain_text", False)
        assert len(block["text"]["text"]) <= 3000
        return block["text"]["text"]
    assert len(raw) <= 20_000
    if service == "feishu":
        assert body["msg_type"] == "text"
        return body["content"]["text"]
    assert (set(body), body["msgtype"], set(body["text"])) == ({"msgtype", "text"}, "text", {"content"})
    assert service != "wecom" or len(body["text"]["content"].encode()) <= 2048
    return body["text"]["content"]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver, url = self.server, urlsplit(self.path)
        service, query = url.path[1:], parse_qs(url.query)
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        assert query["key"] == [TOKEN]
        assert self.headers.get_content_type() == "application/json"
        receiver.tries[service].append(json.loads(raw))
        if service in receiver.hung:
            receiver.closing.wait()
            return
        if receiver.answers[service]:
            status, answer = receiver.answers[service].popleft()
        elif not is_signed(service, query, self.headers, raw):
            status, answer = BAD_SIGNATURE[service]
        else:
            receiver.texts[service].append(shown_text(service, raw))
            receiver.bodies[service].append(json.loads(raw))
            status, answer = ACCEPTED[service]
        self.send_response(status)
        self.send_header("Content-Length", str(len(answer.encode())))
        self.end_headers()
        self.wfile.write(answer.encode())

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    """Each dictionary is by service. `answers` are given first, in place of taking the message."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.texts, self.bodies, self.tries = defaultdict(list), defaultdict(list), defaultdict(list)
        self.answers = defaultdict(deque)
        self.hung = set()
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def env(self):
        address = f"http://127.0.0.1:{self.server_port}"
        urls = {f"{service.upper()}_URL": f"{address}/{service}?key={TOKEN}" for service in SERVICES}
        return urls | {f"{service.upper()}_SECRET": secret for service, secret in SECRETS.items()}

    def events(self):
        """The status, the alert and the keys of each message to the plain webhook."""
        return [
            (body["status"], body["alert"], [item["key"] for item in body["items"]])
            for body in self.bodies["plain"]
        ]

    def wait_for(self, count):
        eventually(lambda: len(self.bodies["plain"]) >= count)
        return self.events()


def webhook(service="plain"):
    """Its section of a pipeline file. It has the name of its service."""
    secret = f'secret = "${{{service.upper()}_SECRET}}"\n' if service in SECRETS else ""
    return f'[webhook.{service}]\nservice = "{service}"\nurl = "${{{service.upper()}_URL}}"\n{secret}'


def alert(**keys):
    """`for_` is the key `for`."""
    return "[[alert]]\n" + "".join(
        f"{key.rstrip('_')} = {json.dumps(value)}\n" for key, value in keys.items()
    )
