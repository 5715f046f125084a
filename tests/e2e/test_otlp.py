"""`serve --receive`: OpenTelemetry's protocol."""

import base64
import json
import subprocess
import sys

from receiver import receiving
from support import PATIENCE, ROOT, line, stored_numbers, write

JSON = {"Content-Type": "application/json; charset=utf-8"}
PROTOBUF = {"Content-Type": "application/x-protobuf"}
POD_LOG = "/var/log/pods/shop_web-7d9f_0a1b2c3d-0a1b-2c3d-4e5f-0a1b2c3d4e5f/nginx/0.log"


def fields(number):
    request = f"GET /{number} HTTP/1.1"
    return {
        "time_iso8601": "2025-03-14T00:00:00+00:00",
        "remote_addr": "1.1.1.1",
        "request": request,
        "status": 200,
    }


def attributes(members):
    return [
        {"key": key, "value": {"intValue" if isinstance(value, int) else "stringValue": str(value)}}
        for key, value in members.items()
    ]


def as_json(*records, resource=()):
    logs = {"resource": {"attributes": attributes(dict(resource))}, "scopeLogs": [{"logRecords": records}]}
    return json.dumps({"resourceLogs": [logs]})


def field(number, content):
    """A length-delimited field of protobuf, of up to 16 KB."""
    return bytes([number << 3 | 2, len(content) & 127 | 128, len(content) >> 7]) + content


def as_protobuf(*bodies):
    return field(1, field(2, b"".join(field(2, field(5, body)) for body in bodies)))


def test_the_sdks_own_exporter(logsmelt):
    bodies = [line("/0").strip(), line("/1").encode(), fields(2), "the cache is warm"]
    with receiving(logsmelt, "--receive-token-file", write("token.txt", "secret")) as server:
        env = {
            "PYTHONPATH": str(ROOT / "build/otel"),
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{server.port}",
            "OTEL_EXPORTER_OTLP_HEADERS": "authorization=Bearer%20secret,x-sender=eu-1",
            "OTEL_EXPORTER_OTLP_COMPRESSION": "gzip",
            "OTEL_EXPORTER_OTLP_TIMEOUT": str(PATIENCE),
            "OTEL_RESOURCE_ATTRIBUTES": "host.name=web-1,k8s.pod.name=web-7d9f,k8s.namespace.name=shop",
        }
        command = [sys.executable, ROOT / "tests/otel_exporter.py"]
        assert subprocess.check_output(command, input=repr(bodies), env=env, text=True) == "SUCCESS\n"
    assert "other_output 1" in server.ledger
    assert logsmelt.json(
        "sql", "SELECT path, host, sender, machine, pod, namespace FROM hits ORDER BY 1"
    ) == [
        {
            "path": f"/{n}",
            "host": None,
            "sender": "eu-1",
            "machine": "web-1",
            "pod": "web-7d9f",
            "namespace": "shop",
        }
        for n in range(3)
    ]


def test_json_and_partial_success(logsmelt):
    records = [
        {
            "timeUnixNano": "1741910400000000000",
            "severityNumber": 9,
            "traceId": "5b8efff798038103d269b633813fc60c",
            "spanId": "eee19b7ec3c1b174",
            "aLaterField": 1,
            "body": {"stringValue": "2025-03-14T00:00:00.123456789Z stdout F " + line("/0").strip()},
            "attributes": attributes({"log.file.path": POD_LOG}),
        },
        {"body": {"bytesValue": base64.b64encode(line("/1").encode()).decode()}},
        {"body": {"kvlistValue": {"values": attributes(fields(2))}}},
        {"attributes": attributes(fields(3))},
    ]
    with receiving(logsmelt) as server:
        response = server.post(as_json(*records), JSON, "/v1/logs")
        assert (response.status, response.body) == (200, b"{}")
        mixed = as_json({"body": {"stringValue": line("/4")}}, {"body": {"intValue": "7"}}, {})
        partial = json.loads(server.post(mixed, JSON, "/v1/logs").body)["partialSuccess"]
        assert partial["rejectedLogRecords"] == "2"
        response = server.post(as_protobuf(b"\x18\x07"), PROTOBUF, "/v1/logs")
        assert (response.status, response.body[2:4]) == (200, b"\x08\x01")
        for empty, headers in (("{}", JSON), ("", PROTOBUF)):
            assert server.post(empty, headers, "/v1/logs").body == empty.encode()
        assert server.metrics()["otlp_rejected_records_total"] == 3
    assert stored_numbers() == list(range(5))
    assert logsmelt.column("SELECT pod FROM hits ORDER BY path") == ["web-7d9f"] + [None] * 4


def test_one_byte_that_is_not_utf8_loses_no_line(logsmelt):
    with receiving(logsmelt) as server:
        texts = (line(f"/{n}", agent=agent).encode("latin-1") for n, agent in enumerate(["caf\xe9", "b"]))
        assert (
            server.post(as_protobuf(*(field(1, text) for text in texts)), PROTOBUF, "/v1/logs").status == 200
        )
        body = as_json({"body": {"stringValue": line("/2", agent="caf?")}}).encode().replace(b"?", b"\xe9")
        assert server.post(body, JSON, "/v1/logs").status == 200
    assert logsmelt.column("SELECT user_agent FROM hits ORDER BY path") == [r"caf\xE9", "b", r"caf\xE9"]


def test_a_refusal_is_a_status_in_the_requests_encoding(logsmelt):
    config = write("site.toml", '[receive]\nmax_body = "4KB"\nmax_backlog = "1KB"')
    with receiving(logsmelt, "--config", config, interval="1h") as server:
        server.wait_for("receive_spool_bytes", 0)
        for status, body in ((400, b"\x0a\x7f{"), (413, b"x" * 5000)):
            response = server.post(body, PROTOBUF, "/v1/logs")
            assert (response.status, response.getheader("Content-Type")) == (status, PROTOBUF["Content-Type"])
            assert response.body[:2] == bytes([0x12, len(response.body) - 2])
            response = server.post(body, JSON, "/v1/logs")
            assert (response.status, list(json.loads(response.body))) == (status, ["message"])
        assert server.post(line(), {"Content-Type": "text/plain"}, "/v1/logs").status == 415
        repeated_name = as_json(*[{"body": {"stringValue": "a"}}] * 20, resource={"host.name": "x" * 2000})
        assert server.post(repeated_name, JSON, "/v1/logs").status == 413

        body = as_protobuf(*(field(1, line(f"/{n}").encode()) for n in range(10)))
        assert server.post(body, PROTOBUF, "/v1/logs").status == 200
        response = server.post(body, PROTOBUF, "/v1/logs")
        assert (response.status, response.getheader("Retry-After"), response.body[0]) == (503, "5", 0x12)
    assert stored_numbers() == list(range(10))


def test_very_many_empty_records_do_not_fill_the_memory(logsmelt):
    records = b"\x12\x00" * 2**18
    scope = b"\x12\x80\x80\x20" + records  # the size is 2**19
    with receiving(logsmelt, "--config", write("site.toml", '[receive]\nmax_body = "1MB"')) as server:
        assert server.post(b"\x0a\x84\x80\x20" + scope, PROTOBUF, "/v1/logs").status == 413
        assert server.post(as_json(*[{}] * 200_000), JSON, "/v1/logs").status == 413


def test_a_pipeline_that_does_not_unwrap_gets_the_bare_line(logsmelt):
    with receiving(logsmelt, "--config", write("site.toml", "[unwrap]\nenabled = false")) as server:
        server.post(as_protobuf(field(1, line("/0").encode())), PROTOBUF, "/v1/logs")
    assert stored_numbers() == [0]
