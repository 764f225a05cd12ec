"""Ordinary jobs with one thing changed: an option, a few cells, or the Grid's history."""

from dataclasses import dataclass, field, replace
from functools import cache, partial

import maps
import numpy as np
from race import Race, Target, as_test
from scipy import ndimage

import fastgrid
from fastgrid import WALL, Moves

CHANGES = Target("One thing changed, against the plain job", least=1 / 3, shown=30)
AIDS = Target("prepare() and greed, against the same job without", least=1 / 1.2, shown=10)
EDITED = Target("Prepared, after 30 edits that open walls or cheapen ground", least=1 / 1.5)
KNOWN = Target("Cases that once were cliffs", least=1 / 3)


@dataclass(frozen=True)
class Job:
    """Queries on a Grid, or one-shot calls if `entry` says so."""

    weights: np.ndarray
    steps: int
    pairs: list
    entry: str = "astar"
    rules: dict = field(default_factory=dict)
    options: dict = field(default_factory=dict)
    prepared: bool = False
    edits: tuple = ()

    def work(self):
        moves = Moves(self.steps, **self.rules)
        if self.entry == "one-shot":
            call = partial(fastgrid.astar, self.weights, moves=moves)
        else:
            grid = fastgrid.Grid(self.weights, moves)
            if self.prepared:
                grid.prepare()
            for key, weight in self.edits:
                grid[key] = weight
            call = partial(ENTRIES[self.entry], grid)
        return lambda: [call(start, goal, **self.options) for start, goal in self.pairs]


def sliced(grid, start, goal, **options):
    search = grid.search(start, goal, **options)
    while not search.step(1000):
        pass
    return search.path


def after_a_new_wall(ask, grid, start, goal):
    grid[0, 0], grid[0, 0] = 1, WALL
    return ask(grid, start, goal)


ENTRIES = {
    "astar": fastgrid.Grid.astar,
    "search": sliced,
    "field": lambda grid, start, _, **options: grid.distance_field(start, workers=1, **options),
    "wall, astar": partial(after_a_new_wall, fastgrid.Grid.astar),
    "wall, connected": partial(after_a_new_wall, fastgrid.Grid.connected),
}


def town():
    """Open ground with some buildings and mud."""
    rng, weights = np.random.default_rng(maps.SEED), np.ones((1024, 1024), np.float32)
    for weight in [WALL, WALL, 3] * 20:
        (top, left), (height, width) = rng.integers(1000, size=2), rng.integers(8, 40, 2)
        weights[top : top + height, left : left + width] = weight
    return weights


@cache
def plain(name, steps, entry="astar", prepared=False):
    weights = town() if name == "town" else maps.load(name)
    pairs = maps.random_pairs(weights, 2 if entry == "field" else 16)
    return Job(weights, steps, pairs, entry, prepared=prepared)


def open_cells(job, count):
    """Away from the ends of the job's queries."""
    ends = {end for pair in job.pairs for end in pair}
    drawn = [start for start, _ in maps.random_pairs(job.weights, 100 + count)[100:]]
    return [cell for cell in drawn if cell not in ends]


def with_cells(count, factor):
    def change(job):
        weights = job.weights.copy()
        weights[tuple(np.transpose(open_cells(job, count)))] = factor * np.nanmin(weights)
        return replace(job, weights=weights)

    return change


def with_road(job):
    """Straight across the middle, at half the least weight, but not through walls."""
    weights = job.weights.copy()
    road = weights[len(weights) // 2, len(weights) // 4 : -len(weights) // 4]
    road[road < WALL] = weights.min() / 2
    return replace(job, weights=weights)


def edited(count, factor):
    return lambda job: replace(job, edits=((open_cells(job, count), factor * job.weights.min()),))


def cleared(factor):
    def change(job):
        [cell] = open_cells(job, 1)
        return replace(with_cells(1, factor)(job), edits=((cell, job.weights[cell]),))

    return change


def repainted(job):
    strips = [np.s_[top : top + 8, :] for top in range(0, len(job.weights), 8)]
    return replace(job, edits=tuple((strip, 2 * job.weights[strip]) for strip in strips))


def demolished(count):
    """Squares of 3 x 3 get the least weight. Where there are walls, each opens some."""

    def change(job):
        walls = np.isinf(job.weights)
        places = np.argwhere(walls & ndimage.binary_dilation(~walls) if walls.any() else ~walls)
        corners = np.random.default_rng(maps.SEED).choice(places, count).clip(1) - 1
        squares = [np.s_[top : top + 3, left : left + 3] for top, left in corners]
        return replace(job, edits=tuple((square, job.weights.min()) for square in squares))

    return change


def with_goals(make):
    return lambda job: replace(job, pairs=[(start, make(job, goal)) for start, goal in job.pairs])


def block_round(job, cell):
    return (np.argwhere(np.ones((3, 3))) + np.subtract(cell, 1)).clip(0, len(job.weights) - 1)


def goals_beyond(count):
    """More goals, none of them nearer than the first."""

    def change(job):
        pairs, cells = [], np.array(open_cells(job, 400))
        for start, goal in job.pairs:
            apart = np.hypot(*(cells - start).T)
            beyond = cells[apart > 1.2 * np.hypot(*np.subtract(goal, start))]
            pairs.append((start, np.vstack([goal, beyond[: count - 1]])))
        return replace(job, pairs=pairs)

    return change


def walled(end):
    def change(job):
        weights = job.weights.copy()
        weights[tuple(np.transpose([pair[end] for pair in job.pairs]))] = WALL
        return replace(job, weights=weights, options={"closest": True})

    return change


def with_rules(**rules):
    return partial(replace, rules=rules)


def with_factors(count, factor, common=1):
    """On all the steps out of some cells."""

    def change(job):
        factors = np.full(job.weights.shape if count else (1, 1), common, np.float32)
        for cell in open_cells(job, count):
            factors[cell] = factor
        return replace(job, rules={"factors": factors})

    return change


def with_wind(job):
    eastwards = np.array(Moves(job.steps).steps)[:, 1:, None]
    return replace(job, rules={"factors": 1 - 0.02 * eastwards})


def with_options(**options):
    return partial(replace, options=options)


OF_THE_MAP = {
    "a dear cell": with_cells(1, 2),
    "30 dear cells": with_cells(30, 2),
    "a cell of 1e8": with_cells(1, 1e8),
    "a cell of 0.9": with_cells(1, 0.9),
    "a cell of 0.5": with_cells(1, 0.5),
    "30 cells of 0.5": with_cells(30, 0.5),
    "300 cells of 0.5": with_cells(300, 0.5),
    "a road": with_road,
    "a free cell": with_cells(1, 0),
    "30 walls": with_cells(30, WALL),
    "mean costs": with_rules(cost="mean"),
    "cells of 30 x 31": with_rules(cell_size=(30, 31)),
    "lengths of 1": with_rules(lengths=1),
    "wrap": with_rules(wrap=True),
    "one factor for all": with_factors(0, 1, 0.7),
    "30 cells barred by factors": with_factors(30, np.inf),
    "30 factors of 2": with_factors(30, 2),
    "a factor of 0.5": with_factors(1, 0.5),
    "a factor of 0": with_factors(1, 0),
    "300 factors of 0.5": with_factors(300, 0.5),
    "a wind of 2%": with_wind,
    "max_cost": with_options(max_cost=1e9),
}
OF_DIAGONALS = {f"corners={rule}": with_rules(corners=rule) for rule in ("one", "any")}
OF_THE_QUERY = {
    "closest": with_options(closest=True),
    "closest to a wall": walled(1),
    "closest from a wall": walled(0),
    "the goal twice": with_goals(lambda _, goal: [goal, goal]),
    "a block of goals": with_goals(block_round),
    "a block of starts": lambda job: replace(
        job, pairs=[(block_round(job, start), goal) for start, goal in job.pairs]
    ),
    "9 goals": goals_beyond(9),
    "50 goals": goals_beyond(50),
}
OF_THE_GRID = {
    "in slices": partial(replace, entry="search"),
    "30 cells made dear": edited(30, 2),
    "30 cells made cheap": edited(30, 0.5),
    "30 walls built": edited(30, WALL),
    "a dear cell cleared": cleared(2),
    "a cheap cell cleared": cleared(0.5),
    "a wall demolished": demolished(1),
    "repainted in strips": repainted,
}
OF_THE_EFFORT = {
    "prepare()": partial(replace, prepared=True),
    "greed=1.1": with_options(greed=1.1),
    "greed=2": with_options(greed=2),
    "greed=10": with_options(greed=10),
}
MAPS = [
    ("Boston_0_1024", 8),
    ("16room_000", 4),
    ("open-1024", 8),
    ("town", 8),
    ("hills-1024", 8),
    ("noise-512", 4),
    ("patches-512", 8),
]


def race(target, name, before, after):
    def build():
        return {"fastgrid": after(), "plain": before()}

    return Race(name, {"fastgrid": (target,)}, ("plain",), build, seconds_each=0.1)


def changing(target, changes, *job):
    name, steps, entry, prepared = job
    title = f"{name}, {steps} moves, {'prepared ' * prepared}{entry}"
    return [
        race(
            target,
            f"{title}: {what}",
            lambda: plain(*job).work(),
            lambda change=change: change(plain(*job)).work(),
        )
        for what, change in changes.items()
    ]


def changes_for(steps, entry):
    changes = OF_THE_MAP | (OF_DIAGONALS if steps == 8 else {})
    if entry != "field":
        changes |= OF_THE_QUERY
    return changes | OF_THE_GRID if entry == "astar" else changes


def on_open_ground(goals):
    job = plain("open-1024", 8)
    cells = open_cells(job, goals)
    return replace(job, pairs=[(start, cells) for start, _ in job.pairs]).work()


def towards_a_far_ring(closest):
    weights = np.where(np.random.default_rng(maps.SEED).random((1000, 1000)) < 0.2, WALL, 1)
    weights[499:502, 499:502] = 1
    goals = np.argwhere(np.hypot(*(np.indices(weights.shape) - 500)) > 480)
    options = {"closest": closest, "max_cost": 200}
    return Job(weights, 8, [((500, 500), goals)], options=options).work()


def to_a_walled_in_goal(dear):
    weights = np.ones((8192, 8192), np.float32)
    weights[4036:4045, 3996:4005] = WALL
    weights[4037:4044, 3997:4004], weights[0, 0] = 1, 1 + dear
    return Job(weights, 8, [((4000, 4000), (4040, 4000))], "one-shot").work()


def small_flow_field():
    grid = fastgrid.Grid(np.ones((4096, 4096), np.float32), 8)
    return partial(grid.flow_field, (2000, 2000), max_cost=5, workers=1)


def filling_a_flow_field():
    return lambda: (np.full((4096, 4096), np.inf), np.full((4096, 4096), 8, np.uint16))


ENTRIES_TRIED = [("astar", False), ("astar", True), ("one-shot", False), ("field", False)]
RACES = [
    each
    for name, steps in MAPS
    for entry, prepared in ENTRIES_TRIED
    for each in changing(CHANGES, changes_for(steps, entry), name, steps, entry, prepared)
]
RACES += [
    each
    for name, steps in [
        *MAPS,
        ("hills-200", 4),
        *((name, 8) for name in ("maze512-1-0", "random512-20-0", "gentle-3000", "patches-3000")),
    ]
    for prepared in (False, True)
    for each in changing(
        AIDS, dict(list(OF_THE_EFFORT.items())[prepared:]), name, steps, "astar", prepared
    )
]
RACES += [
    each
    for name, steps in [
        *MAPS,
        ("hills-1024", 4),
        *((name, 8) for name in ("noise-1024", "maze512-8-0", "16room_000", "TheFrozenSea")),
    ]
    for each in changing(EDITED, {"30 edits": demolished(30)}, name, steps, "astar", True)
]
RACES += [
    race(KNOWN, name, before, after)
    for name, before, after in [
        (
            "connected after a new wall, against astar",
            lambda: plain("Boston_0_1024", 8, "wall, astar").work(),
            lambda: plain("Boston_0_1024", 8, "wall, connected").work(),
        ),
        ("9 scattered goals, against 8", partial(on_open_ground, 8), partial(on_open_ground, 9)),
        (
            "closest within max_cost, to a far ring of goals",
            partial(towards_a_far_ring, False),
            partial(towards_a_far_ring, True),
        ),
        (
            "a walled-in goal on 8192 x 8192, against one dear cell",
            partial(to_a_walled_in_goal, 1),
            partial(to_a_walled_in_goal, 0),
        ),
        ("flow_field(max_cost=5), against filling it", filling_a_flow_field, small_flow_field),
    ]
]
test_cliffs = as_test(RACES)
