"""Times everything at a usual size and at ten times that, and flags what outgrows its input."""

import json
import statistics
from typing import NamedTuple

from bench.common import progress, table
from bench.growth import aws, broker, bulk, kubernetes, tfe, tls
from bench.growth.meter import metered
from support.raceway import BUILD, raceway

USUAL_OBJECTS = 200
ROUNDS = 3
# Caches and the allocator make large things somewhat dearer; a quadratic cost shows as nearly 10.
MOST_GROWTH = 3
HEADS = ["Usual size", "Ten times that", "Growth"]


class Result(NamedTuple):
    name: str
    usual: float
    large: float
    growth: float  # of the time, beyond that of the input


def listed_operations():
    choices = json.loads(raceway("schema").stdout)["definitions"]["operation"]["anyOf"]
    return {name for choice in choices for name in choice.get("enum", [])}


def least_costs(case, size, rounds):
    runs = [{} for _ in range(rounds)]
    for costs in runs:
        with metered(costs) as meter:
            case(meter, size)
    return {name: min(costs[name] for costs in runs) for name in runs[0]}


def compare(case, size, rounds):
    usual, large = (least_costs(case, each, rounds) for each in (size, size * 10))
    for name, small in usual.items():
        big = large[name]
        growth = big.seconds / small.seconds / max(1, big.size / small.size)
        yield Result(name.format(size=f"{size:,}"), small.seconds, big.seconds, growth)


def duration(seconds):
    return f"{seconds * 1e6:.0f} µs" if seconds < 1e-3 else f"{seconds * 1e3:.1f} ms"


def row(result):
    growth = f"{result.growth:.1f}"
    flagged = f"**{growth}, too fast**" if result.growth > MOST_GROWTH else growth
    return [result.name, duration(result.usual), duration(result.large), flagged]


def summary(operations):
    """For each API, its median times with its worst growth; and each operation that is flagged."""
    for api in sorted({each.name.split(".")[0] for each in operations}):
        own = [each for each in operations if each.name.startswith(f"{api}.")]
        usual, large = (statistics.median(times) for times in list(zip(*own, strict=True))[1:3])
        yield Result(f"`{api}.*`, {len(own)} in all", usual, large, max(e.growth for e in own))
        yield from (each for each in own if each.growth > MOST_GROWTH)


def measure(quick):
    rounds = 1 if quick else ROUNDS

    operations = [
        result
        for api in (aws, broker, kubernetes, tfe, tls)
        for result in compare(api.measure, 1 if quick else USUAL_OBJECTS, rounds)
    ]
    missing = listed_operations() - {each.name for each in operations}
    assert not missing, f"tests/bench/growth has no request for {', '.join(sorted(missing))}"
    details = BUILD / "operations.md"
    details.write_text(table(["Operation", *HEADS], map(row, operations)) + "\n")
    progress(f"Each operation's times are in {details}")

    others = [
        result
        for case, size in bulk.USUAL_SIZES.items()
        for result in compare(case, 2 if quick else size, rounds)
    ]
    return table(["", *HEADS], map(row, [*summary(operations), *others]))
