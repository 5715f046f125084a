"""Compares `ingest` of a bucket on loopback with the same files on disk. MinIO shares the cores."""

import gzip
import itertools
import json
import os
import shutil
import tempfile
from pathlib import Path

from measure import Run, run, summary, times_as_long
from minio_server import Bucket, MinioServer


def split_log(folder: Path, count: int, lines_each: int, packs: bool) -> list[Path]:
    folder.mkdir()
    with Path("access.log").open("rb") as log:
        for number, part in enumerate(itertools.batched(itertools.islice(log, count), lines_each)):
            text = b"".join(part)
            name = f"{number:06}.log" + (".gz" if packs else "")
            (folder / name).write_bytes(gzip.compress(text, 6) if packs else text)
    return sorted(folder.iterdir())


def ingest(logsmelt: str, source: str, count: int, threads: int) -> Run:
    shutil.rmtree("bucket-lake", ignore_errors=True)
    flags = ["--lake", "bucket-lake", "--threads", str(threads), "--no-detect", "--json"]
    done = run(logsmelt, "ingest", source, *flags)
    if json.loads(done.output)["read"] != count:
        raise SystemExit(f"a run did not read all of {source}")
    return done


def measure(logsmelt: str, lines: int, rounds: int, threads: int) -> None:
    shapes = {
        "plain": (lines, max(lines // 4, 1), False),
        "gzip": (lines, max(lines // 40, 1), True),
        "tiny-gzip": (lines // 25, 100, True),
    }
    with tempfile.TemporaryDirectory(dir=Path.cwd()) as name:
        server = MinioServer(Path(name))
        server.start()
        try:
            os.environ.update(server.env)
            bucket = Bucket(server)
            for shape, (count, lines_each, packs) in shapes.items():
                folder = Path(name, shape)
                files = split_log(folder, count, lines_each, packs)
                for file in files:
                    bucket.put(f"{shape}/{file.name}", file.read_bytes())
                sources = (str(folder), f"{bucket.url}/{shape}/")
                runs = [
                    [ingest(logsmelt, source, count, threads) for source in sources] for _ in range(rounds)
                ]
                disk, remote = zip(*runs, strict=True)
                print(
                    f"bucket   {len(files):,} {shape} objects: {summary(remote)}   on disk {summary(disk)}   "
                    f"{times_as_long(disk, remote):.2f} of the disk's rate",
                    flush=True,
                )
        finally:
            server.stop()
