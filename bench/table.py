"""Compares logsmelt with other programs on the two main jobs, checks the results, and prints a table."""

import re
from collections import defaultdict

from contenders import Contender, contenders, fresh_lake, lake_megabytes
from measure import Run, run, summary, times_as_long

DIGEST = """
SELECT count(query), sum(hash(client_ip, epoch_ms(ts), status::INT, bytes, country_code, is_bot, user_agent))
FROM '{}/**/*.parquet'
"""


def cells(runs: list[Run], ours: list[Run]) -> str:
    return f"{summary(runs)} | {times_as_long(runs, ours):.1f}" if runs else "|"


def require_agreement(what: str, answers: dict[str, str]) -> None:
    if len(set(answers.values())) > 1:
        raise SystemExit(f"the {what} differ: {answers}")


def check_counts(counts: dict[str, list[Run]], lines: int) -> None:
    figures = {name: re.findall(r"\d+", runs[-1].output) for name, runs in counts.items()}
    require_agreement("figures", {name: str(found) for name, found in figures.items() if len(found) != 1})
    totals = {name: found[0] for name, found in figures.items() if len(found) == 1}
    require_agreement("line counts", totals | {"the log": str(lines)})


def measure(logsmelt: str, lines: int, rounds: int, threads: int) -> None:
    field: list[Contender] = contenders(logsmelt, threads)
    lakes: dict[str, list[Run]] = defaultdict(list)
    counts: dict[str, list[Run]] = defaultdict(list)
    digests, sizes = {}, {}
    for _ in range(rounds):
        for each in field:
            if each.count:
                counts[each.name].append(each.count())
            if each.lake:
                lakes[each.name].append(fresh_lake(each))
                hits = "peer/hits" if each.name.startswith("logsmelt") else "peer"
                digests[each.name] = run("duckdb", "-csv", "-c", DIGEST.format(hits)).output
                sizes[each.name] = f"{lake_megabytes():.0f} MB"
        check_counts(counts, lines)
        require_agreement("lakes", digests)

    print("| | To a lake | Times as long | Its files | To PV and UV | Times as long |\n" + "|---" * 6 + "|")
    for name in (each.name for each in field):
        lake, count = (cells(job[name], job["logsmelt"]) for job in (lakes, counts))
        print(f"| {name} | {lake} | {sizes.get(name, '')} | {count} |", flush=True)
