"""The S3 and webhook clients over TLS, with a private CA."""

import http.server
import ssl
import threading
from contextlib import contextmanager

from fleet import published_numbers
from servers import free_port, is_listening, make_certificate, nginx_conf, serving
from support import lines, stored_numbers, write


@contextmanager
def behind_tls(target):
    """nginx in front of the URL `target`. Yields its own URL, and its certificate."""
    port = free_port()
    certificate, key = make_certificate("front")
    server = f"""access_log off; server {{
        listen 127.0.0.1:{port} ssl; ssl_certificate {certificate}; ssl_certificate_key {key};
        location / {{ proxy_pass {target}; proxy_set_header Host $http_host; }} }}"""
    conf = write("nginx.conf", nginx_conf(server)).absolute()
    with serving(["nginx", "-p", conf.parent, "-c", conf, "-e", "stderr"], lambda: is_listening(port)):
        yield f"https://127.0.0.1:{port}", certificate


def test_a_bucket_is_read_and_written_only_with_a_trusted_certificate(logsmelt, bucket):
    bucket.put("logs/a.log", lines(0, 10))
    with behind_tls(bucket.server.endpoint) as (url, certificate):
        logsmelt.env["AWS_ENDPOINT_URL"] = url
        assert "set `ca_file`" in logsmelt.run("ingest", f"{bucket.url}/logs", code=1).stderr
        config = write("site.toml", f'[storage]\nca_file = "{certificate}"\n')
        logsmelt.ingest(f"{bucket.url}/logs", "--config", config)
        logsmelt.run("publish", "--to", f"{bucket.url}/shared", "--config", config)
    assert stored_numbers() == published_numbers(f"{bucket.url}/shared/hits", bucket) == list(range(10))


def test_an_endpoint_without_tls_is_named_at_once(logsmelt, bucket):
    logsmelt.env["AWS_ENDPOINT_URL"] = bucket.server.endpoint.removeprefix("http://")
    said = logsmelt.run("ingest", f"{bucket.url}/logs", code=1).stderr
    assert "begin --endpoint with http://" in said
    assert "waiting for" not in said


class CountsPosts(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.posts += 1
        self.send_response(204)
        self.end_headers()


def test_a_webhook_gets_a_message_only_with_a_trusted_certificate(logsmelt):
    certificate, key = make_certificate("hook")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    config = write("site.toml", '[webhook.ops]\nservice = "plain"\nurl = "${HOOK}"\n')
    with http.server.HTTPServer(("127.0.0.1", 0), CountsPosts) as server:
        server.socket, server.posts = tls.wrap_socket(server.socket, server_side=True), 0
        threading.Thread(target=server.serve_forever).start()
        try:
            logsmelt.env["HOOK"] = f"https://127.0.0.1:{server.server_port}/hook"
            assert "certificate" in logsmelt.run("check", config, "--send-test", code=1).stderr
            logsmelt.env["SSL_CERT_FILE"] = str(certificate)
            logsmelt.run("check", config, "--send-test")
        finally:
            server.shutdown()
    assert server.posts == 1
