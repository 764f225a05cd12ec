"""A race is one piece of work, done by fastgrid and by its rivals in the same run."""

import functools
import time
from collections.abc import Callable
from dataclasses import dataclass

import pytest

results = {}
"""Median seconds, by race and then by contestant."""


@dataclass(frozen=True)
class Target:
    """A row of the table: how many times faster than the best rival fastgrid is to be."""

    title: str
    mean: float | None = None
    least: float | None = None
    shown: int | None = None  # list only this many of the worst


@dataclass(eq=False)
class Race:
    """`build` returns a function for each contestant that is to run."""

    name: str
    ours: dict[str, tuple[Target, ...]]
    rivals: tuple[str, ...]
    build: Callable[[], dict[str, Callable[[], object]]]
    repeats: int = 1  # how many times each function does the work
    seconds_each: float = 0.4


def duel(target, name, rivals, build, repeats=1):
    """A race in which fastgrid has one entry."""
    return Race(name, {"fastgrid": (target,)}, tuple(rivals), build, repeats)


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@functools.lru_cache(maxsize=1)
def _contestants(race):
    return race.build()


def as_test(races):
    """A pytest function that times each contestant of each race."""
    entries = [(race, name) for race in races for name in (*race.rivals, *race.ours)]

    @pytest.mark.parametrize(("race", "name"), entries, ids=[f"{r.name}: {n}" for r, n in entries])
    def test(benchmark, race, name):
        work = _contestants(race).get(name)
        if work is None:
            pytest.skip("far behind the fastest peer in a trial")
        benchmark.group = race.name
        rounds = min(max(round(race.seconds_each / seconds(work)), 1), 200)
        benchmark.pedantic(work, rounds=rounds)
        results.setdefault(race, {})[name] = benchmark.stats.stats.median / race.repeats

    return test
