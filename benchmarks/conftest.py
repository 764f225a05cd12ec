"""Prints the table of ratios after a run, and saves it as JSON when asked to."""

import json
import statistics

import pytest
import race

_times_alone = {}


@pytest.fixture
def record_time():
    """Put a time that has no rival in the table."""
    return _times_alone.__setitem__


def pytest_addoption(parser):
    parser.addoption("--ratios", metavar="FILE", help="save the table of ratios as JSON")


def _duration(seconds):
    scale, unit = (1e6, "us") if seconds < 1e-3 else (1e3, "ms")
    return f"{seconds * scale:.3g} {unit}" if seconds < 1 else f"{seconds:.3g} s"


def _rows():
    """For each target, the race, our time, the best rival and its time."""
    rows = {}
    for entry, times in race.results.items():
        rival = min((name for name in entry.rivals if name in times), key=times.get, default=None)
        for name, targets in entry.ours.items():
            for target in targets if rival and name in times else ():
                rows.setdefault(target, []).append((entry.name, times[name], rival, times[rival]))
    return rows


def _against(value, wanted):
    if wanted is None:
        return f"{value:.2f}x"
    return f"{value:.2f}x (target {wanted:.3g}x{'' if value >= wanted else ', MISSED'})"


def pytest_terminal_summary(terminalreporter, config):
    saved = {}
    for target, rows in _rows().items():
        terminalreporter.section(target.title)
        ratios = saved[target.title] = {name: theirs / ours for name, ours, _, theirs in rows}
        if target.shown:
            rows = sorted(rows, key=lambda row, ratios=ratios: ratios[row[0]])[: target.shown]
        for name, ours, rival, theirs in rows:
            terminalreporter.line(
                f"{name:44}{_duration(ours):>10}{ratios[name]:9.2f}x  {rival}, {_duration(theirs)}"
            )
        terminalreporter.line(
            f"geometric mean {_against(statistics.geometric_mean(ratios.values()), target.mean)}; "
            f"least {_against(min(ratios.values()), target.least)}"
        )
    if _times_alone:
        terminalreporter.section("With no rival")
        for name, seconds in _times_alone.items():
            terminalreporter.line(f"{name:44}{_duration(seconds):>10}")
    if config.getoption("--ratios"):
        with open(config.getoption("--ratios"), "w") as file:
            json.dump(saved, file, indent=1)
