"""`ingest s3://`, against MinIO."""

import gzip
import io
import json
import random
import re
import subprocess
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from manual import example
from minio_server import ACCESS_KEY, SECRET_KEY
from s3_proxy import Answer, recording_server, s3_error, s3_proxy
from servers import free_port
from support import MARCH_14, PATIENCE, line, lines, stored_numbers, write
from workers import follower

MEGABYTE = 2**20
# With the least memory, a piece is 1 MB.
SMALL_PIECES = ("--memory", "96MB", "--no-detect")


@pytest.fixture
def proxy(logsmelt, bucket):
    with s3_proxy(bucket.server.port) as proxy:
        logsmelt.env["AWS_ENDPOINT_URL"] = proxy.url
        yield proxy


def packed(text):
    return gzip.compress(text.encode(), 1)


def long_lines(first, last):
    """About 2 KB each."""
    return "".join(
        line(f"/{n}", at=MARCH_14 + n, referer="http://a.example/" + "x" * 2000) for n in range(first, last)
    )


def put_all(bucket, objects):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(bucket.put, objects, objects.values()))


def statuses(ledger):
    return {each["path"].split("/", 3)[-1]: each["status"] for each in ledger["inputs"]}


def impatient():
    return "--config", write("impatient.toml", 'storage.retry_timeout = "100ms"')


def test_many_small_objects_are_listed_in_pages_share_commits_and_are_downloaded_once(
    logsmelt, bucket, proxy
):
    def cloudfront(n):
        fields = "#Version: 1.0\n#Fields: date time c-ip cs-method cs-uri-stem sc-status x-edge-location\n"
        return packed(f"{fields}2025-03-14\t09:{n // 60:02}:{n % 60:02}\t203.0.113.7\tGET\t/{n}\t200\tFRA2\n")

    objects = {f"cf/E1.{n:04}.gz": cloudfront(n) for n in range(1010)}
    put_all(bucket, objects)
    assert logsmelt.ingest(f"{bucket.url}/cf/", "--no-merge", "--no-detect")["kept"] == 1010
    assert proxy.take_downloads() == list(objects)
    assert len(list(Path("lake/hits").rglob("*.parquet"))) < 50

    # A server without ListObjectsV2 gives no token for the next page.
    def without_token(request):
        answer = proxy.forward(request)
        return replace(
            answer, body=re.sub(rb"<NextContinuationToken>.*</NextContinuationToken>", b"", answer.body)
        )

    proxy.answer = without_token
    bucket.put("cf/E1.last.gz", cloudfront(1010))
    assert logsmelt.ingest(f"{bucket.url}/cf/", "--no-detect")["kept"] == 1
    assert proxy.take_downloads() == ["cf/E1.last.gz"]
    assert stored_numbers() == list(range(1011))


def test_the_guide_shows_what_is_printed(logsmelt, bucket):
    for part in range(3):
        bucket.put(f"www/{part}.gz", packed("".join(line(f"/{part}", ip=f"192.0.2.{n}") for n in range(100))))
    for exchange in example("docs/guides/cdn-bucket.md", "$ logsmelt").text.split("$ logsmelt ")[1:]:
        command, _, shown = exchange.partition("\n")
        done = logsmelt.run(*command.replace("s3://cdn-logs", bucket.url).split())
        assert re.sub(r"[\d.]+ s", "", done.stderr + done.stdout) == re.sub(r"[\d.]+ s", "", shown)


@pytest.mark.sanitizers
def test_downloads_overlap(logsmelt, bucket, proxy):
    together = threading.Barrier(8, timeout=PATIENCE)

    def answer(request):
        if request.key:
            together.wait()
        return proxy.forward(request)

    proxy.answer = answer
    put_all(bucket, {f"{n}.log": lines(n, n + 1) for n in range(8)})
    assert logsmelt.ingest(bucket.url)["kept"] == 8


def test_an_object_is_known_by_its_content(logsmelt, bucket, proxy):
    logsmelt.ingest(write("access.log", lines(0, 200)))
    objects = {
        "a-from-disk.gz": packed(lines(0, 200)),
        "b.log": lines(200, 500),
        "c-copy.gz": packed(lines(200, 500)),
        "d.log": lines(500, 800),
        "e-overlaps.log": lines(600, 900),
        "f-beginning.log": lines(500, 510),
    }
    put_all(bucket, objects)
    assert list(statuses(logsmelt.ingest(bucket.url)).values()) == [
        "already stored",
        "read",
        "copy",
        "read",
        "read",
        "copy",
    ]
    assert stored_numbers() == list(range(900))

    proxy.take_downloads()
    bucket.put("b.log", lines(200, 500) + lines(900, 950).rstrip())
    assert logsmelt.ingest(bucket.url)["kept"] == 50
    assert proxy.take_downloads() == ["b.log"]
    bucket.put("d.log", lines(500, 800).replace("203.0.113.10", "203.0.113.11"))
    assert logsmelt.ingest(bucket.url)["kept"] == 300
    assert logsmelt.ingest(write("again.log", lines(500, 800)))["read"] == 0


def test_what_is_no_log_is_left_out_and_not_downloaded_again(logsmelt, bucket, proxy):
    unfinished = ["_SUCCESS", "a.log.tmp", "b.log._COPYING_", "_temporary/0/part-0", ".hidden"]
    objects = {"empty": "", "blank.gz": packed("\n"), "notes.txt": "hello\n" * 20, "part-0": lines(0, 5)}
    put_all(bucket, objects | dict.fromkeys(unfinished, lines(5, 9)))
    assert statuses(logsmelt.ingest(bucket.url)) == {
        "blank.gz": "read",
        "empty": "read",
        "notes.txt": "passed over",
        "part-0": "read",
    }
    assert proxy.take_downloads() == ["blank.gz", "notes.txt", "part-0"]
    assert logsmelt.ingest(bucket.url)["read"] == 0
    assert proxy.take_downloads() == []
    assert logsmelt.column("SELECT DISTINCT source FROM ledger") == [f"{bucket.url}/part-0"]
    assert logsmelt.ingest(f"{bucket.url}/a.log.tmp")["kept"] == 4
    logsmelt.run("verify")


def test_a_url_names_a_key_a_folder_or_a_glob(logsmelt, bucket):
    keys = ["logs/a.log", "logs/a.log.1", "logs/web/b.log", "logs2/c.log", "logs3/d.log.tmp", "odd/[x].log"]
    keys += ["odd/a b+c%20d%.log", "odd/day=1/访问,:@$&.log"]
    put_all(bucket, {key: lines(n, n + 1) for n, key in enumerate(keys)})

    def read(name, *flags):
        return sorted(int(row["path"][1:]) for row in logsmelt.pipe(f"{bucket.url}/{name}", *flags))

    assert read("logs") == read("logs/") == [0, 1, 2]
    assert read("logs/a.log") == read("logs/*.log") == [0]
    assert read("logs*") == [0, 1, 2, 3]
    assert read("*/*/") == [2, 7]
    assert read("odd") == [5, 6, 7]
    assert read("odd/[x].log") == [5]
    assert read("odd/a b+c%20d%.log") == [6]
    assert read("logs", "--include", "*.log", "--exclude", "web") == [0]
    assert [day["requests"] for day in logsmelt.json("stats", f"{bucket.url}/logs")] == [3]
    assert "not a URL" in logsmelt.run("formats", "--guess", f"{bucket.url}/logs/a.log", code=2).stderr


def test_archives_labels_and_files_in_one_run(logsmelt, bucket, proxy):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr("old/access.log", lines(0, 3))
    bucket.put("logs/web1/backup.zip", archive.getvalue())
    bucket.put("logs/web2/access.log", lines(0, 4))
    bucket.put("more/web3/access.log", lines(0, 5))
    write("local/web4/access.log", lines(0, 6))
    inputs = (f"{bucket.url}/logs", "local", f"{bucket.url}/mo*/", "--label", "server={1}")
    logsmelt.ingest(*inputs)
    assert logsmelt.column("SELECT server || count(*) FROM hits GROUP BY server ORDER BY 1") == [
        "more5",
        "web13",
        "web24",
        "web46",
    ]
    assert len(proxy.take_downloads()) == 3
    assert logsmelt.ingest(*inputs)["read"] == 0
    assert proxy.take_downloads() == []


def test_an_error_log_takes_its_zone_from_the_access_log_beside_it(logsmelt, bucket):
    bucket.put("web/access.log", line().replace("+0000", "+0800"))
    bucket.put("web/error.log", "2025/03/14 09:00:00 [error] 7#7: *1 open() failed\n")
    logsmelt.ingest(f"{bucket.url}/web/error.log")
    assert logsmelt.column("SELECT epoch(ts)::BIGINT FROM error_log") == [MARCH_14 + 3600]


def test_dry_run_redo_as_new_remove_and_repair(logsmelt, bucket):
    put_all(bucket, {"a.log": lines(0, 200), "b.log": lines(200, 210)})
    assert logsmelt.ingest(bucket.url, "--dry-run")["kept"] == 210
    assert not Path("lake").exists()
    logsmelt.ingest(bucket.url)
    assert logsmelt.ingest(f"{bucket.url}/a.log", "--redo")["kept"] == 200
    logsmelt.run("remove", f"{bucket.url}/b.log")
    assert stored_numbers() == list(range(200))
    assert logsmelt.ingest(bucket.url)["kept"] == 10
    for file in Path("lake/hits").rglob("*.parquet"):
        file.write_bytes(b"damaged")
    logsmelt.run("repair", code=None)
    logsmelt.ingest(bucket.url)
    assert stored_numbers() == list(range(210))
    bucket.put("c.log", lines(50, 200))
    assert logsmelt.ingest(f"{bucket.url}/c.log", "--as-new")["kept"] == 150


@pytest.mark.sanitizers
def test_a_large_object_goes_on_after_errors_and_broken_connections(logsmelt, bucket, proxy):
    def answer(request):
        tries = sum(each.headers.get("range") == request.headers.get("range") for each in proxy.requests)
        return s3_error(503, "SlowDown") if tries == 1 else replace(proxy.forward(request), is_cut=tries == 2)

    text = lines(0, 2000) + long_lines(2000, 6000)
    bucket.put("big.log", text)
    proxy.answer = answer
    assert logsmelt.ingest(bucket.url, *SMALL_PIECES)["kept"] == 6000
    assert len(proxy.take_downloads()) == 3 * (len(text) // MEGABYTE + 1)

    proxy.answer = proxy.forward
    bucket.put("big.log", text + lines(6000, 6010))
    assert logsmelt.ingest(bucket.url, *SMALL_PIECES)["kept"] == 10
    assert len(proxy.take_downloads()) <= 3
    assert stored_numbers() == list(range(6010))


def test_objects_that_change_after_the_listing(logsmelt, bucket, proxy):
    put_all(bucket, {"big.log": long_lines(5000, 6000), "gone.log": lines(7000, 7001), "z.log": lines(0, 3)})
    first_piece = threading.Event()

    def answer(request):
        if request.key == "big.log" and not request.headers["range"].startswith("bytes=0-"):
            first_piece.wait(PATIENCE)
        answer = proxy.forward(request)
        if len(proxy.requests) == 1:
            bucket.delete("gone.log")
        elif request.key == "big.log" and not first_piece.is_set():
            bucket.put("big.log", long_lines(3, 1200))
            first_piece.set()
        return answer

    proxy.answer = answer
    ledger = logsmelt.ingest(bucket.url, *SMALL_PIECES)
    assert statuses(ledger) == {"big.log": "read", "gone.log": "passed over", "z.log": "read"}
    assert stored_numbers() == list(range(1200))
    assert logsmelt.count("rejects") == 0


def test_an_object_that_fails_does_not_stop_the_others(logsmelt, bucket, proxy):
    refusals = {"1": (403, "AccessDenied"), "3": (403, "InvalidObjectState"), "5": (500, "InternalError")}
    proxy.answer = lambda request: (
        s3_error(*refusals[request.key]) if request.key in refusals else proxy.forward(request)
    )
    put_all(bucket, {str(n): lines(n, n + 1) for n in range(9)} | {"7": packed(lines(100, 3000))[:-9]})
    said = logsmelt.run("ingest", bucket.url, *impatient(), code=1).stderr
    assert re.findall(rf"error: .*{bucket.url}/(\d)", said) == ["1", "3", "5", "7"]
    assert "it is archived" in said
    assert stored_numbers() == [0, 2, 4, 6, 8]
    proxy.answer = proxy.forward
    bucket.put("7", lines(7, 8))
    logsmelt.ingest(bucket.url)
    assert stored_numbers() == list(range(9))


def test_an_outage_ends_a_run_and_keeps_what_it_has_read(logsmelt, bucket, proxy):
    proxy.answer = lambda request: (
        s3_error(503, "SlowDown") if request.key >= "02" else proxy.forward(request)
    )
    put_all(bucket, {f"{n:02}": lines(n, n + 1) for n in range(30)})
    said = logsmelt.run("ingest", bucket.url, *impatient(), code=1).stderr
    assert "some objects have not been read" in said
    assert said.count("error:") < 10
    assert stored_numbers() == [0, 1]


def test_a_run_that_loses_a_race_for_one_object_stores_the_rest_of_its_group(logsmelt, bucket, proxy):
    put_all(bucket, {"a": "odd\n", "b": lines(5, 10), "d": lines(10, 15)})
    is_stored = threading.Event()

    def answer(request):
        if request.key == "d":
            is_stored.wait(PATIENCE)
        return proxy.forward(request)

    proxy.answer = answer
    with logsmelt.start(
        "ingest", f"{bucket.url}/[abd]", "--json", stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as slow:
        next(said for said in slow.stderr if b"no line of" in said)  # it has read a
        logsmelt.ingest(write("a", "odd\n"))
        is_stored.set()
        ledger = json.loads(slow.communicate(timeout=PATIENCE)[0])
    assert statuses(ledger) == {"a": "already stored", "b": "read", "d": "read"}
    assert ledger["read"] == 10
    assert stored_numbers() == list(range(5, 15))
    assert logsmelt.count("rejects") == 1


def test_a_follower_gets_late_objects_and_outlasts_an_outage(logsmelt, bucket, proxy):
    with follower(logsmelt, f"{bucket.url}/logs/", "local", *impatient()) as run:
        run.wait_for(lambda: run.said(f"waiting for {bucket.url}/logs/"))
        bucket.put("logs/b.gz", packed(lines(0, 5)))
        run.wait_for(lambda: run.kept() == 5)
        proxy.answer = lambda request: s3_error(503, "SlowDown")
        run.wait_for(lambda: run.said("no answer from"))
        bucket.put("logs/a.gz", packed(lines(5, 8)))
        write("local/access.log", lines(8, 9))
        run.wait_for(lambda: run.kept() == 6)
        proxy.answer = proxy.forward
        run.wait_for(lambda: run.kept() == 9)
        assert run.stop()["kept"] == 9
    assert proxy.take_downloads() == ["logs/a.gz", "logs/b.gz"]
    assert stored_numbers() == list(range(9))


def test_the_lag_is_the_number_of_objects_that_wait(logsmelt, bucket):
    put_all(bucket, {f"{n}.log": long_lines(600 * n, 600 * (n + 1)) for n in range(3)})
    with follower(logsmelt, bucket.url, "--no-detect") as run:
        run.wait_for(lambda: run.kept() == 1800)
        run.stop()
    assert logsmelt.json("sql", "SELECT source, lag FROM batches ORDER BY ts") == [
        {"source": bucket.url, "lag": lag} for lag in (2, 1, 0)
    ]


def test_by_default_a_follower_does_not_list_in_every_round(logsmelt, bucket, proxy):
    bucket.put("a.log", lines(0, 1))
    began = time.monotonic()
    with follower(logsmelt, bucket.url, "local", interval=None) as run:
        run.wait_for(lambda: run.kept() == 1)
        write("local/access.log", lines(1, 2))
        run.wait_for(lambda: run.kept() == 2)
        assert sum(not request.key for request in proxy.requests) <= 1 + (time.monotonic() - began) // 30


def test_kills_at_random_lose_and_double_nothing(logsmelt, bucket):
    rng = random.Random(19)
    written, pause = 0, 0.1
    for _ in range(12):
        for size in (rng.choice([1, 30, 300]) for _ in range(4)):
            bucket.put(f"{rng.random()}.gz", packed(lines(written, written + size)))
            written += size
        flags = rng.choice([(), ("--follow", "--interval", "10ms")])
        with logsmelt.start("ingest", bucket.url, *flags, stdout=subprocess.DEVNULL) as process:
            time.sleep(pause * rng.uniform(0.3, 1.3))
            process.kill()
        # So that kills reach the commits, however busy the machine is.
        pause *= 0.8 if list(Path("lake/hits").rglob("*.parquet")) and process.returncode == 0 else 1.15
    logsmelt.ingest(bucket.url)
    assert stored_numbers() == list(range(written))
    logsmelt.run("verify")


@pytest.mark.parametrize(
    ("url", "variables", "code", "message"),
    [
        ("{}/log", {}, 1, "there is {}/logs/a.log"),
        ("{}/other/", {}, 1, "there is no object at"),
        ("{}-typo", {}, 1, "NoSuchBucket"),
        ("{} --follow", {"AWS_SECRET_ACCESS_KEY": "hunter2"}, 1, "check AWS_SECRET_ACCESS_KEY"),
        ("{}", {"AWS_ACCESS_KEY_ID": "nobody"}, 1, "check AWS_ACCESS_KEY_ID"),
        ("{} --credentials anonymous", {}, 1, "AccessDenied"),
        ("{}", {"AWS_ENDPOINT_URL": "http://me:hunter2@127.0.0.1:{port}"}, 2, "must not hold keys"),
        ("{}", {"AWS_ENDPOINT_URL": "http://127.0.0.1:{port}"}, 1, "no answer from http://127.0.0.1"),
        ("s3://me:hunter2@logs/", {}, 2, "a bucket's name must follow"),
        ("{}/a?X-Amz-Signature=hunter2", {}, 2, "takes no parameters"),
        ("webhdfs://me:hunter2@127.0.0.1:{port}/", {}, 2, "write webhdfs://"),
    ],
)
def test_a_mistake_is_explained_without_secrets_and_makes_no_lake(
    logsmelt, bucket, url, variables, code, message
):
    bucket.put("logs/a.log", line())
    port = free_port()
    logsmelt.env |= {name: value.format(port=port) for name, value in variables.items()}
    said = logsmelt.run("ingest", *url.format(bucket.url, port=port).split(), *impatient(), code=code).stderr
    assert message.format(bucket.url) in said
    assert "hunter2" not in said
    assert SECRET_KEY not in said
    assert not Path("lake").exists()


def test_an_endpoint_that_is_a_web_site_is_not_taken_for_an_empty_bucket(logsmelt, bucket, proxy):
    proxy.answer = lambda request: Answer(200, b"<html><body>Welcome</body></html>")
    assert "check --endpoint" in logsmelt.run("ingest", "--follow", bucket.url, code=1).stderr


def test_the_metadata_address_is_not_asked_and_no_key_is_stored(logsmelt, bucket):
    bucket.put("a.log", line())
    with recording_server(lambda request: Answer(404, b"")) as metadata:
        logsmelt.env["AWS_EC2_METADATA_SERVICE_ENDPOINT"] = metadata.url
        logsmelt.env["AWS_CONTAINER_CREDENTIALS_FULL_URI"] = metadata.url
        # Each of these would make the SDK ask, if it were left to itself.
        logsmelt.env["AWS_DEFAULTS_MODE"] = "auto"
        del logsmelt.env["AWS_EC2_METADATA_DISABLED"], logsmelt.env["AWS_REGION"]
        assert logsmelt.ingest(bucket.url)["kept"] == 1
        del logsmelt.env["AWS_ACCESS_KEY_ID"], logsmelt.env["AWS_SECRET_ACCESS_KEY"]
        assert "there are no keys" in logsmelt.run("ingest", bucket.url, code=2).stderr
        logsmelt.run("ingest", bucket.url, "--credentials", "anonymous", code=1)
        write(
            "home/.aws/credentials",
            f"[default]\naws_access_key_id={ACCESS_KEY}\naws_secret_access_key={SECRET_KEY}\n",
        )
        logsmelt.ingest(bucket.url, write("access.log", lines(0, 2)))
    assert metadata.requests == []
    stored = b"".join(file.read_bytes() for file in Path("lake").rglob("*") if file.is_file())
    assert SECRET_KEY.encode() not in stored
    assert ACCESS_KEY.encode() not in stored


def test_a_role_gives_the_keys_when_it_is_chosen(logsmelt, bucket):
    bucket.put("a.log", line())
    del logsmelt.env["AWS_ACCESS_KEY_ID"], logsmelt.env["AWS_SECRET_ACCESS_KEY"]
    keys = {
        "AccessKeyId": ACCESS_KEY,
        "SecretAccessKey": SECRET_KEY,
        "Token": "",
        "Expiration": "2100-01-01T00:00:00Z",
    }
    with recording_server(lambda request: Answer(200, json.dumps(keys).encode())) as agent:
        logsmelt.env["AWS_CONTAINER_CREDENTIALS_FULL_URI"] = f"{agent.url}/keys"
        assert logsmelt.ingest(bucket.url, "--credentials", "role")["kept"] == 1
        agent.answer = lambda request: Answer(404, b"")
        assert "has no role" in logsmelt.run("ingest", bucket.url, "--credentials", "role", code=1).stderr
