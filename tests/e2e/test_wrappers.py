"""Lines inside the prefixes and envelopes of syslog, containers and shippers."""

import gzip
import json
import os
import random
from pathlib import Path

import pytest
from support import MARCH_14, ROOT, TOKEN, eventually, line, lines, stored_numbers, write
from wrappers import (
    KUBELET_FILE,
    NANOS,
    POD,
    START_UP,
    START_UP_ERRORS,
    WRAPPERS,
    compact,
    cri,
    docker,
    filebeat,
    fluent_bit,
    split,
    syslog,
    text_of,
)

ORIGIN = ("machine", "container", "pod", "namespace")
COMBINED = '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent'
COMBINED += ' "$http_referer" "$http_user_agent"'
JSON_LINE = {
    "time": "2025-03-14T00:00:00Z",
    "ip": "203.0.113.10",
    "request": "GET /é HTTP/1.1",
    "status": 200,
}
BARE = {
    "combined": [line("/a?b=1&c=\\x22", agent="é 😀").strip(), line(ip="2001:db8::").strip()],
    "vhost": ["a.example " + line().strip()],
    "json": [compact(JSON_LINE | {"message": "handled"})],
    "w3c": [
        "#Fields: date\ttime\tc-ip\tcs-method\tcs-uri-stem\tsc-status",
        "2025-03-14\t00:00:00\t203.0.113.10\tGET\t/a\t200",
    ],
}
SPLITTERS = {
    "cri": cri,
    "docker": docker,
    "fluent bit": fluent_bit,
    "cri in filebeat": lambda *part: filebeat(cri(*part)),
}


def request(number, size=0):
    return line(f"/{number}?{'x' * size}", at=MARCH_14 + number).strip()


def without_nulls(rows):
    return [{name: value for name, value in row.items() if value is not None} for row in rows]


def make_idle(path):
    os.utime(path, (MARCH_14, MARCH_14))


def replay(logsmelt, *args):
    return json.loads(logsmelt.run("replay", "--json", *args).stdout)


@pytest.mark.parametrize("inner", BARE)
def test_a_wrapped_line_gives_the_row_of_the_bare_line_and_its_origin(logsmelt, inner):
    bare = without_nulls(logsmelt.pipe(stdin=text_of(BARE[inner])))
    assert len(bare) == len([text for text in BARE[inner] if text[0] != "#"])
    for name, (wrap, origin) in WRAPPERS.items():
        rows = without_nulls(logsmelt.pipe(stdin=text_of(map(wrap, BARE[inner]))))
        assert rows == [row | origin for row in bare], name


def test_wrappers_that_the_sample_did_not_show_are_read_too(logsmelt):
    late = [wrap(request(1500 + n)) for n, (wrap, _) in enumerate(WRAPPERS.values())]
    write("a.log", lines(0, 1500) + text_of(late))
    assert logsmelt.ingest("a.log")["kept"] == 1500 + len(late)
    rows = logsmelt.json("sql", f"SELECT host, {', '.join(ORIGIN)} FROM hits ORDER BY ts")
    assert without_nulls(rows[1500:]) == [origin for _, origin in WRAPPERS.values()]


def test_a_named_format_is_unwrapped_and_only_its_separators_are_decoded(logsmelt):
    flags = ("--log-format", "$msec\t$remote_addr\t$request_uri\t$http_referer", "--columns", "path,referer")
    text = syslog(f"{MARCH_14}.000\t203.0.113.10\t/a\t/b#000000") + "#015\n"
    assert logsmelt.pipe(*flags, stdin=text) == [{"path": "/a", "referer": "/b#000000"}]


@pytest.mark.parametrize("preset", ["app", "airline"])
def test_the_other_presets_are_unwrapped(logsmelt, preset):
    body = compact({"appId": "a", "deviceId": "d", "startupLogs": [{"createdAtMs": MARCH_14 * 1000}]})
    capture = [
        "14/Mar/2025:00:00:00 +0000",
        "POST /q HTTP/1.1",
        "POST",
        "text/plain",
        "x",
        "-",
        "203.0.113.10",
    ]
    capture += ["curl/8", "2025-03-14T00:00:00+00:00", "10.0.0.1", "-", "5"]
    record = (
        f"{MARCH_14}.000#203.0.113.10#{MARCH_14}000#200#{body}" if preset == "app" else "#CS#".join(capture)
    )
    bare = logsmelt.pipe("--preset", preset, stdin=record)
    assert len(bare) == 1
    for wrap in (cri, docker):
        assert logsmelt.pipe("--preset", preset, stdin=text_of(map(wrap, [*START_UP, record]))) == bare


def test_a_format_that_spells_out_the_prefix_keeps_it(logsmelt):
    own = "$time_iso8601 $server $program: " + COMBINED.replace("[$time_local]", "[$_]")
    text = text_of(f"2031-01-02T03:04:05+00:00 web-1 nginx: {text}" for text in (request(1), "junk"))
    ledger = logsmelt.ingest(write("a.log", text), "--log-format", own, "--log-format", "combined")
    assert (ledger["kept"], ledger["rejected"]) == (1, 1)
    assert logsmelt.json("sql", "SELECT server, program, year(ts) AS year FROM hits") == [
        {"server": "web-1", "program": "nginx", "year": 2031}
    ]


@pytest.mark.parametrize("key", ["message", "log"])
def test_a_json_access_log_keeps_its_own_fields(logsmelt, key):
    record = JSON_LINE | {key: request(7), "@version": "1", "host": "a.example"}
    (row,) = logsmelt.pipe(stdin=compact(record))
    assert (row["path"], row["host"], row.get("machine")) == ("/é", "a.example", None)
    unknown = compact({"@version": "1", key: "handled", "who": "203.0.113.10", "status": 200})
    assert logsmelt.ingest("-", stdin=unknown)["rejected"] == 1


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        (
            {"kubernetes": {"pod_name": "web-7d9f", "host": "web-1"}, "host": "a.example"},
            ("a.example", "web-1", "web-7d9f"),
        ),
        ({"@version": "1", "host": "web-1", "http_host": "a.example"}, ("a.example", "web-1", None)),
        ({"source_type": "file", "host": "web-1"}, (None, "web-1", None)),
        (
            {"beat": {"hostname": "web-1.lan.example"}, "host": "web-1.lan.example"},
            (None, "web-1.lan.example", None),
        ),
        ({"@version": "1", "host": "a.example"}, ("a.example", None, None)),
        ({"host": "intranet"}, ("intranet", None, None)),
    ],
)
def test_a_shipper_may_add_its_keys_to_the_lines_own(logsmelt, added, expected):
    [row] = logsmelt.pipe("--columns", "host,machine,pod", stdin=compact(JSON_LINE | added))
    assert tuple(row.values()) == expected


def test_filebeats_parsed_json_gives_the_inner_time(logsmelt):
    record = {"@timestamp": NANOS, "host": {"name": "web-1"}, "json": JSON_LINE}
    [row] = logsmelt.pipe("--columns", "ts,machine", stdin=compact(record))
    assert row == {"ts": "2025-03-14T00:00:00.000Z", "machine": "web-1"}


def test_a_request_body_is_not_taken_for_a_wrapped_line(logsmelt):
    assert logsmelt.pipe(stdin=text_of(compact({key: request(1)}) for key in ("content", "line"))) == []


def test_one_unknown_program_does_not_keep_the_others_out(logsmelt):
    other = "app-1  | 203.0.113.7 GET /a 200"
    write("all.log", text_of(text for n in range(20) for text in (f"web-1  | {request(n)}", other, other)))
    ledger = logsmelt.ingest("all.log")
    assert (ledger["kept"], ledger["rejected"]) == (20, 40)


def test_unwrapping_can_be_turned_off(logsmelt):
    write("off.toml", "[unwrap]\nenabled = false\n")
    ledger = logsmelt.ingest(write("a.log", text_of([docker(request(1)), cri("up")])), "--config", "off.toml")
    assert (ledger["kept"], ledger["rejected"]) == (0, 2)
    write("verbatim.toml", "[input]\nverbatim = true\n")
    assert logsmelt.pipe("--config", "verbatim.toml", "--columns", "line", stdin=cri("up")) == [
        {"line": cri("up")}
    ]


def test_the_origin_is_masked_and_can_be_filtered_or_give_way_to_a_label(logsmelt):
    write("f.toml", '[[filter]]\nname = "staging"\nfield = "machine"\nequals = "test-1"\n')
    text = text_of(
        syslog(request(1), f"Jan  2 03:04:05 {host} nginx: ") for host in ("test-1", "13800000000")
    )
    assert logsmelt.pipe("--config", "f.toml", "--columns", "machine", stdin=text) == [{"machine": TOKEN}]
    assert logsmelt.pipe("--label", "machine=m", "--columns", "machine", stdin=text) == [{"machine": "m"}] * 2
    assert not set(ORIGIN) & set(logsmelt.pipe(stdin=line())[0])


@pytest.mark.parametrize(
    "path",
    [KUBELET_FILE[1:], "pods/shop_web-7d9f_d18ebaa3-c830-41b3-8f59-7b7e1634564a/nginx/0.log.20250314-000000"],
)
def test_kubelets_file_names_give_the_pod(logsmelt, path):
    write(path, cri(request(1)) + "\n")
    assert logsmelt.pipe(path, "--columns", ",".join(POD)) == [POD]


@pytest.mark.parametrize("suffix", ["", ".1"])
def test_dockers_file_names_give_the_container(logsmelt, suffix):
    name = "3f9a" * 16
    path = write(f"containers/{name}/{name}-json.log{suffix}", docker(request(1)) + "\n")
    assert logsmelt.pipe(path, "--columns", "container,pod") == [{"container": name[:12], "pod": None}]
    assert logsmelt.pipe(path, "--columns", "container", "--label", "container=web") == [{"container": "web"}]


def test_other_output_is_filtered_even_if_it_is_most_of_the_log(logsmelt):
    for name, (wrap, _) in WRAPPERS.items():
        text = text_of(map(wrap, [*START_UP * 3, "", request(1), *START_UP]))
        ledger = logsmelt.ingest("-", "--dry-run", stdin=text)
        assert ledger["rows"] == {"hits": 1, "error_log": 4 * START_UP_ERRORS, "rejects": 0}, name
        assert ledger["filtered_by"] == {"other_output": 4 * (len(START_UP) - START_UP_ERRORS) + 1}, name


def test_a_container_that_starts_slowly_is_read(logsmelt):
    write("logs/0.log", text_of(map(docker, [*START_UP[:2] * 600, request(1)])))
    write("logs/auth.log", text_of(map(syslog, START_UP[5:6] * 20)))
    done = logsmelt.run("ingest", "logs", "--json")
    assert [(each["status"], each["kept"]) for each in json.loads(done.stdout)["inputs"]] == [
        ("read", 1),
        ("passed over", 0),
    ]
    assert "hold no request" in done.stderr


def test_plain_kubectl_output_and_the_remarks_of_tools(logsmelt):
    ledger = logsmelt.ingest("-", stdin=text_of([*START_UP * 2, request(1), request(2)[:60]]))
    errors = 2 * START_UP_ERRORS
    assert (ledger["kept"], ledger["filtered"], ledger["rejected"]) == (
        1 + errors,
        2 * len(START_UP) - errors,
        1,
    )
    ledger = logsmelt.ingest("-", stdin=text_of(["-- Boot 5f0c --", syslog(request(1)), "junk"]))
    assert (ledger["kept"], ledger["filtered"], ledger["rejected"]) == (1, 1, 1)


@pytest.mark.parametrize(
    "unknown",
    [
        "14/Mar/2025:00:00:00 +0000|203.0.113.10|GET /a HTTP/1.1|200|512",
        "at=info method=GET path=/a status=200",
        '{"when":1741910400,"who":"2001:db8::1","where":"/a","result":404}',
        "203.0.113.10 - - [14/Ma",
    ],
)
def test_a_request_in_an_unknown_format_is_never_filtered(logsmelt, unknown):
    for wrap in (cri, docker, syslog, lambda text: cri(text, "stderr")):
        text = text_of(map(wrap, [*START_UP * 3, *[unknown] * 10]))
        assert "wrong format: 10 of" in logsmelt.run("pipe", stdin=text, code=1).stderr
        assert logsmelt.ingest("-", "--keep-going", "--dry-run", stdin=text)["rejected"] == 10


def test_wrappers_nest_four_deep(logsmelt):
    four = filebeat(syslog(docker(cri(request(1)))))
    write("a.log", text_of([four, cri(four), f"{NANOS} " * 20_000 + request(2)]))
    ledger = logsmelt.ingest("a.log")
    assert (ledger["kept"], ledger["rejected_by"]) == (1, {"too_deep": 2})


def interleaved(wrap, count, chance):
    """Records of both streams, and how many of them only continue a line."""
    streams = {"stdout": [], "stderr": []}
    for number in range(count):
        size = chance.choice([0, 0, 0, 300, 40_000])
        stream = chance.choice(list(streams))
        streams[stream] += split(wrap, request(number, size), 16384 if size > 300 else 333, stream)
    records = []
    while left := [each for each in streams.values() if each]:
        records.append(chance.choices(left, [len(each) for each in left])[0].pop(0))
    return records, len(records) - count


@pytest.mark.sanitizers
@pytest.mark.parametrize("name", SPLITTERS)
def test_parts_are_joined_across_blocks_and_workers(logsmelt, name):
    records, parts = interleaved(SPLITTERS[name], 400, random.Random(name))
    text = text_of(records)
    write("a.log", text)
    ledger = logsmelt.ingest("a.log", "--threads", "4")
    assert (ledger["kept"], ledger["filtered_by"], ledger["rejected"]) == (400, {"joined_part": parts}, 0)
    assert stored_numbers() == list(range(400))
    assert set(logsmelt.column("SELECT DISTINCT coalesce(length(query), 0) FROM hits")) == {0, 300, 40_000}
    assert logsmelt.ingest(write("copy.gz", gzip.compress(text.encode())))["read"] == 0
    assert len(logsmelt.pipe("--columns", "path", stdin=text)) == 400


@pytest.mark.parametrize("name", ["cri", "docker"])
def test_parts_are_joined_across_runs(logsmelt, name):
    chance = random.Random(name)
    records, _ = interleaved(SPLITTERS[name], 100, chance)
    text = text_of(records).encode()
    cuts = [0, *sorted(chance.sample(range(len(text)), 12)), len(text)]
    # Every other piece ends with a record.
    cuts = [text.rfind(b"\n", 0, cut) + 1 if index % 2 else cut for index, cut in enumerate(cuts)]
    cuts = sorted({*cuts, len(text)})
    ledgers = [logsmelt.ingest(write("a.log", text[a:b], "ab")) for a, b in zip(cuts, cuts[1:], strict=False)]
    assert sum(ledger["read"] for ledger in ledgers) == len(records)
    assert sum(ledger["rejected"] for ledger in ledgers) == 0
    assert stored_numbers() == list(range(100))


def test_a_follower_waits_for_the_last_part(logsmelt):
    first, last = split(cri, request(1), 100)
    write("a.log", text_of([cri(request(0)), first, cri(request(2), "stderr")]))
    with logsmelt.following("a.log") as follower:
        eventually(lambda: list(Path("lake").glob("hits/*/*/*.parquet")))
        assert stored_numbers() == [0]
        write("a.log", last + "\n", "ab")
    assert (follower.ledger["read"], follower.ledger["kept"]) == (4, 3)
    assert stored_numbers() == [0, 1, 2]


def test_a_line_that_cannot_be_joined_is_rejected_part_by_part(logsmelt):
    # The second part alone would be a request from 3.0.113.10.
    first, last = cri(request(1)[:2], last=False), cri(request(1)[2:])
    make_idle(write("a.log", text_of([cri(request(0)), first])))
    assert logsmelt.ingest("a.log")["rejected_by"] == {"partial_line": 1}
    ledger = logsmelt.ingest(write("a.log", text_of([last, cri(request(2))]), "ab"))
    assert (ledger["kept"], ledger["rejected_by"]) == (1, {"partial_line": 1})
    assert replay(logsmelt)["rejected"] == 2
    assert stored_numbers() == [0, 2]


def test_a_stream_that_never_ends_its_line_does_not_hold_up_the_other(logsmelt):
    write("a.log", text_of([cri("50%", "stderr", last=False), *(cri(request(n)) for n in range(3000))]))
    ledger = logsmelt.ingest("a.log")
    assert (ledger["kept"], ledger["rejected_by"], ledger["pending_bytes"]) == (3000, {"partial_line": 1}, 0)


def test_docker_records_that_lost_their_newlines_are_not_glued_together(logsmelt):
    text = text_of(docker(request(n), last=False) for n in range(3))
    assert [row["path"] for row in logsmelt.pipe(stdin=text)] == ["/0", "/1", "/2"]


@pytest.mark.parametrize("keeps_original", [True, False])
def test_a_reject_keeps_its_wrapper_and_can_be_replayed(logsmelt, keeps_original):
    odd = f"203.0.113.10\t{MARCH_14}.000\t/a?pass=hunter2\t13800000000\t200"
    # The phone number spans two parts.
    write("a.log", text_of([syslog(odd), docker(odd), *split(fluent_bit, odd, 50)]))
    assert logsmelt.ingest("a.log", "--log-format", "combined")["rejected"] == 3
    rejects = logsmelt.json("sql", "SELECT position, record FROM rejects ORDER BY position")
    assert [row["position"] for row in rejects] == [1, 2, 3]
    assert rejects[0]["record"].startswith("Jan  2 03:04:05 web-1 nginx: 203.")
    assert json.loads(rejects[2]["record"])["log"].endswith(f"{TOKEN}\t200")
    assert not any(secret in str(rejects) for secret in ("hunter2", "13800000000"))
    if not keeps_original:
        Path("a.log").unlink()
    assert (
        replay(logsmelt, "--log-format", "$remote_addr\t$msec\t$request_uri\t$remote_user\t$status")["kept"]
        == 3
    )
    assert logsmelt.json("sql", "SELECT machine, remote_user FROM hits ORDER BY machine") == [
        {"machine": machine, "remote_user": TOKEN} for machine in ("web-1", "web-1", None)
    ]


def test_a_secret_field_is_cut_from_a_wrapped_reject(logsmelt):
    bad = f"203.0.113.10 {MARCH_14}.000 hunter2 2x0"
    write(
        "a.log", text_of([compact({"event": {"original": bad}, "@version": "1", "message": bad}), cri(bad)])
    )
    assert (
        logsmelt.ingest("a.log", "--log-format", "$remote_addr $msec $cookie_token $status")["rejected"] == 2
    )
    assert logsmelt.column("SELECT record FROM rejects") == [f"203.0.113.10 {MARCH_14}.000 [...]"] * 2


def test_a_wrapped_w3c_header_applies_to_later_blocks(logsmelt):
    header, row = BARE["w3c"]
    write("a.log", text_of(map(docker, [header, *[row] * 6000])))
    assert logsmelt.ingest("a.log")["kept"] == 6000
    assert logsmelt.ingest(write("a.log", docker(row) + "\n", "ab"))["kept"] == 1


def test_explain_names_the_wrappers(logsmelt):
    shown = logsmelt.run("explain", filebeat(cri(request(1)))).stdout
    assert "inside a CRI prefix and a JSON envelope" in shown
    assert "web-1" in shown
    assert "filtered by the rule other_output" in logsmelt.run("explain", cri(START_UP[0])).stdout
    assert "rejected: partial_line" in logsmelt.run("explain", cri(request(1), last=False)).stdout


def test_the_example_log_is_the_same_in_any_wrapper(logsmelt):
    bare = (ROOT / "examples/logs/access.log").read_text().splitlines()[:2000]
    assert logsmelt.pipe(stdin=text_of(map(docker, bare))) == logsmelt.pipe(stdin=text_of(bare))
