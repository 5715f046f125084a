"""Pipelines from Python, against the command."""

import ast
import ctypes
import gc
import importlib
import mmap
import pickle
import shutil
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import logsmelt as package
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from as_json import less, rows_of
from logsmelt import Error, Pipeline, UsageError
from support import MARCH_14, ROOT, TOKEN, line, lines, write

ODD_LINES = b"".join(
    [
        b"\xef\xbb\xbf" + line("/bom").encode(),
        line("/crlf?tel=13800000000").replace("\n", "\r\n").encode(),
        b"\n",
        line("/LATIN").encode().replace(b"LATIN", b"caf\xe9"),
        b"junk \xff 13800000000\n",
        line("/搜索", ip="2001:4860:4860::8888", agent="-").rstrip().encode(),
    ]
)


@pytest.fixture(scope="module")
def web():
    return Pipeline(mask_key="example-key")


def paths(tables):
    return tables["hits"]["path"].to_pylist()


@pytest.mark.parametrize("preset", ["web", "app", "airline"])
def test_every_table_has_the_commands_rows(logsmelt, preset):
    made = logsmelt.run("simulate", preset, "--from", "2025-03-14", "--limit", 3000).stdout
    text = write("a.log", made.encode() + ODD_LINES).read_bytes()
    tables = Pipeline(preset, mask_key="example-key").run(text, source="a.log")
    assert len(next(iter(tables.values()))) > 300
    assert len(tables["rejects"]) > 0
    for name, table in tables.items():
        printed = logsmelt.pipe("a.log", "--preset", preset, "--table", name)
        # An on-demand column is in the command's JSON, but in Python only if it is asked for.
        assert less(rows_of(table), "rejected_at") == less(printed, "rejected_at", "bot_category")
    ledger = logsmelt.ingest("-", "--preset", preset, "--no-detect", stdin=text)
    for key in ("read", "kept", "filtered_by", "rejected_by"):
        assert tables.ledger[key] == ledger[key]


def test_numbers_keep_their_types_and_nulls():
    pipeline = Pipeline(log_format="$remote_addr $msec $status $request_time $request_length", mask="off")
    hits = pipeline.run(
        ["192.0.2.1 1741910400.250 200 0.5 7", "192.0.2.1 1741910401.000 - - -"],
        columns=["status", "request_time", "request_length"],
    )["hits"]
    assert hits.schema.types == [pa.int32(), pa.float64(), pa.int64()]
    assert hits.to_pydict() == {
        "status": [200, None],
        "request_time": [0.5, None],
        "request_length": [7, None],
    }
    assert pipeline.schemas["hits"].field("ts").type == pa.timestamp("ms", "UTC")


@pytest.mark.parametrize(
    "make",
    [
        list,
        iter,
        *(
            lambda texts, kind=kind: pa.array(texts, kind)
            for kind in (pa.string(), pa.large_binary(), pa.string_view())
        ),
        lambda texts: pa.array(["before", *texts, "after"]).slice(1, len(texts)),
        lambda texts: pa.array(["before", *texts], pa.binary_view()).slice(1),
        lambda texts: pa.chunked_array([texts[:7], [], texts[7:]], pa.string()),
        lambda texts: pa.array(texts).dictionary_encode(),
        lambda texts: "".join(text or "\n" for text in texts),
        pd.Series,
        lambda texts: pd.Series(texts, dtype=object),
        pl.Series,
        lambda texts: pl.Series(texts, dtype=pl.Categorical),
    ],
)
def test_lines_come_in_any_form(web, make):
    tables = web.run(make([*lines(0, 2500).splitlines(keepends=True), None, "", "short\n"]))
    assert paths(tables) == [f"/{n}" for n in range(2500)]
    assert tables["rejects"].select(["position", "record"]).to_pylist() == [
        {"position": 2503, "record": "short"}
    ]


@pytest.mark.parametrize("nothing", ["", [], [None], pa.array([None]), pa.array([], pa.string())])
def test_no_lines_give_empty_tables(web, nothing):
    tables = web.run(nothing)
    assert {name: (len(table), table.schema) for name, table in tables.items()} == {
        name: (0, schema) for name, schema in web.schemas.items()
    }


def test_nothing_is_read_past_the_end_of_a_buffer(web):
    text = line("/last").rstrip().encode()
    memory = mmap.mmap(-1, 2 * mmap.PAGESIZE)
    memory[mmap.PAGESIZE - len(text) : mmap.PAGESIZE] = text
    whole = pa.py_buffer(memory)
    assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(whole.address + mmap.PAGESIZE), mmap.PAGESIZE, 0) == 0
    offsets = pa.array([0, len(text)], pa.int32()).buffers()[1]
    data = whole.slice(mmap.PAGESIZE - len(text), len(text))
    assert paths(web.run(pa.Array.from_buffers(pa.string(), 1, [None, offsets, data]))) == ["/last"]


def test_pyarrow_copies_nothing_and_the_tables_outlive_their_pipeline():
    texts = pa.array([line("/a")] * 100_000)
    before = pa.total_allocated_bytes()
    hits = Pipeline(mask="off").run(texts)["hits"]
    assert pa.total_allocated_bytes() - before < 100_000 < 10_000_000 < hits.nbytes
    assert hits["path"].num_chunks == 1
    column = hits["path"]
    del hits, texts
    gc.collect()
    assert column.unique().to_pylist() == ["/a"]


def test_a_large_input_comes_in_parts(web):
    tables = web.run(lines(0, 1000) * 150, columns=["path"])
    assert tables["hits"]["path"].num_chunks > 1
    assert paths(tables) == [f"/{n}" for n in range(1000)] * 150


def test_other_threads_run_meanwhile(web):
    engine, text = web.engine(), lines(0, 1000).encode() * 500
    worker = threading.Thread(target=engine.run, args=[text])
    ticks = [time.monotonic()]
    worker.start()
    while worker.is_alive():
        time.sleep(0.001)
        ticks.append(time.monotonic())
    assert len(ticks) > 15


def test_threads_may_share_a_pipeline_and_even_an_engine(web):
    engine = web.engine()
    with ThreadPoolExecutor(4) as pool:
        for run in (web.run, engine.run):
            results = pool.map(run, [lines(n, n + 3000) for n in range(8)])
            assert [paths(each) for each in results] == [
                [f"/{i}" for i in range(n, n + 3000)] for n in range(8)
            ]


def test_an_engine_continues_an_input_until_the_source_changes():
    engine = Pipeline(mask="off").engine()
    row = "2025-03-14 00:00:00 192.0.2.1 GET /w3c 200"
    engine.run(["#Fields: date time c-ip cs-method cs-uri-stem sc-status", row], source="a")
    tables = engine.run([row, "junk"], source="a")
    assert (paths(tables), tables["rejects"]["position"].to_pylist()) == (["/w3c"], [4])
    tables = engine.run([row, line("/combined")], source="b")
    assert (paths(tables), tables["rejects"]["position"].to_pylist()) == (["/combined"], [1])


def test_one_table_some_columns_and_the_lakes_days(web):
    text = line(at=MARCH_14 - 9 * 3600) + line(at=MARCH_14 - 8 * 3600)
    tables = web.run(text, table="hits", columns=["status"], days_in="Asia/Shanghai")
    assert list(tables) == ["hits"]
    assert tables["hits"].to_pydict() == {"status": [200, 200], "ym": ["202503"] * 2, "day": ["13", "14"]}


def test_pandas_polars_and_duckdb_take_the_tables(web):
    hits = web.run(line("/a?tel=13800000000", ip="8.8.8.8") + line("/b", status=404))["hits"]
    assert hits.to_pandas()["query"][0] == f"tel={TOKEN}"
    assert pl.from_arrow(hits).filter(pl.col("country_code") == "US")["path"].to_list() == ["/a"]
    assert duckdb.sql("SELECT path, epoch(ts) FROM hits WHERE status = 404").fetchall() == [("/b", MARCH_14)]


def test_options_overrule_the_file_and_settings_overrule_both(logsmelt):
    config = write("site.toml", '[labels]\na = "file"\nb = "file"\nc = "file"\n')
    rule = {"name": "missing", "field": "status", "equals": 404}
    pipeline = Pipeline(
        config=config,
        label={"b": "option", "c": "option"},
        settings={"labels": {"c": "settings"}, "filter": [rule]},
        mask="off",
    )
    tables = pipeline.run(line() + line(status=404), columns=["a", "b", "c"])
    assert tables["hits"].to_pylist() == [{"a": "file", "b": "option", "c": "settings"}]
    assert tables.ledger["filtered_by"] == {"missing": 1}


def test_a_label_may_be_given_as_the_flag_takes_it():
    hits = Pipeline(label=["a=1", "b=x=y"], geo=[], lang=None, mask="off").run(line(), columns=["a", "b"])
    assert hits["hits"].to_pylist() == [{"a": "1", "b": "x=y"}]


def test_a_pickle_needs_no_file_and_holds_no_password(logsmelt):
    write("conf/nginx.conf", "http { include more.conf; ssl_password_file hidden-1; }")
    write(
        "conf/more.conf",
        "log_format own escape=json '$remote_addr \\'$msec\\' \"$request\" ' \"$http_x_forwarded_for\";",
    )
    write("conf/proxies", "# ours\nset_real_ip_from 10.0.0.0/8;\n")
    write("conf/office", "192.0.2.0/24 # upstairs\n")
    write("conf/key", "example-key\n")
    write("conf/geo.txt", "192.0.2.0,192.0.2.255,中国,x,甲省\n".encode("gbk"))
    config = """
        input = { nginx_conf = "nginx.conf", trusted_proxies = ["@proxies"] }
        locate.libraries = ["geo.txt", "builtin"]
        locate.encoding = "gbk"
        locate.columns = ["start", "end", "country", "-", "province"]
        lists = { in_office = "@office" }
        mask = { key_file = "key", ipv4_prefix = 24 }
        run = { redis = "redis://:hidden-2@127.0.0.1:1" }
    """
    pipeline = Pipeline(config=write("conf/site.toml", config))
    shutil.rmtree("conf")
    pickled = pickle.dumps(pipeline)
    assert b"hidden-" not in pickled
    text = [
        f"10.0.0.1 '1741910400.000' \"GET /?tel=13800000000 HTTP/1.1\" {ip}"
        for ip in ("192.0.2.7", "8.8.8.8")
    ]
    hits = pickle.loads(pickle.dumps(pickle.loads(pickled))).run(text)["hits"]
    assert hits == pipeline.run(text)["hits"]
    assert hits.select(["client_ip", "country_code", "province", "in_office", "query"]).to_pydict() == {
        "client_ip": ["192.0.2.0", "8.8.8.0"],
        "country_code": ["CN", "US"],
        "province": ["甲省", None],
        "in_office": [True, False],
        "query": [f"tel={TOKEN}"] * 2,
    }


@pytest.mark.parametrize("preset", ["web", "app", "airline", "ship"])
def test_every_preset_pickles_small(preset):
    pipeline = Pipeline(preset, mask_key="k")
    pickled = pickle.dumps(pipeline)
    assert len(pickled) < 50_000
    assert pickle.loads(pickled).schemas == pipeline.schemas


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda web: Pipeline("wep"), "did you mean `web`"),
        (lambda web: Pipeline(log_fromat="main"), "did you mean `log_format`"),
        (lambda web: Pipeline(mask="hmca"), "did you mean `hmac`"),
        (lambda web: Pipeline(trusted_proxy="10.0.0.0/33"), "^trusted_proxy: "),
        (lambda web: Pipeline(label={"a.b": "c"}), "^`label` takes"),
        (lambda web: Pipeline(mask_key=" "), "key is empty"),
        (
            lambda web: Pipeline(settings={"input": {"escpe": "json"}}),
            "settings.input.escpe: .*\n.*did you mean `escape`",
        ),
        (lambda web: Pipeline(settings={"input": {"escape": None}}), "no setting takes a NoneType"),
        (lambda web: web.run("", table="hit"), "did you mean `hits`"),
        (lambda web: web.run("", columns=["pth"]), "did you mean `path`"),
        (lambda web: web.run("", columns=[]), "at least one"),
        (lambda web: web.run("", columns=["ts", "ts"]), "twice"),
        (lambda web: web.run("", days_in="Mars"), "unknown time zone"),
        (lambda web: web.run([1]), "text or bytes"),
        (lambda web: web.run(pa.array([1])), "text or bytes, not int64"),
        (lambda web: web.run(pa.table({"a": ["x"]})), "one column"),
        (lambda web: web.run(Path("a.log")), "open it"),
    ],
)
def test_a_mistake_is_named(web, mistake, message):
    with pytest.raises(UsageError, match=message):
        mistake(web)


def test_a_missing_file_is_an_error(logsmelt):
    with pytest.raises(Error, match="absent.toml"):
        Pipeline(config="absent.toml")


def test_the_version_is_the_commands(logsmelt):
    assert logsmelt.run("--version").stdout.split() == ["logsmelt", package.__version__]


def test_the_engine_links_neither_arrow_nor_kafka():
    dynamic = subprocess.check_output(["readelf", "--dynamic", package._engine.__file__], text=True)
    assert "libre2" in dynamic
    assert "libarrow" not in dynamic
    assert "kafka" not in dynamic


@pytest.mark.parametrize("name", ["_engine", "_query"])
def test_the_stubs_name_what_the_modules_have(name):
    def check(stub, runtime):
        declared = {node.name: node for node in stub.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        defined = {key for key, value in vars(runtime).items() if callable(value)}
        assert declared.keys() == defined - {"__new__"}
        for key, node in declared.items():
            if isinstance(node, ast.ClassDef):
                check(node, getattr(runtime, key))

    stub = ast.parse((ROOT / f"python/logsmelt/{name}.pyi").read_text())
    check(stub, importlib.import_module(f"logsmelt.{name}"))


def test_an_on_demand_column_is_filled_when_it_is_asked_for():
    text = line().rstrip() + f' "-" "shop.example" {MARCH_14}.000 80 0.125 "200" "0.100"\n'
    pipeline = Pipeline(mask="off")
    assert "request_time" not in pipeline.run([text])["hits"].column_names
    hits = pipeline.engine(table="hits", columns=["request_time"]).run([line(), text])["hits"]
    assert hits["request_time"].to_pylist() == [None, 0.125]
