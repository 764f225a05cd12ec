"""Single paths between random pairs of cells, one-shot and prepared, against the peers."""

from functools import partial

import maps
import numpy as np
import peers
import pytest
from race import Race, Target, as_test

import fastgrid

WEIGHTED = Target("One-shot, weighted maps", 12)
LARGE = Target("One-shot, weighted maps of 512 x 512 and up", least=6)
UNTUNED = Target("One-shot, weighted maps that nothing was tuned on")
WALLS_ONLY = Target("One-shot, every walls-only map", least=2)
STRUCTURED = Target("One-shot, 8 moves, game, street, room and wide-maze maps", 25, 8)
CLUTTERED = Target("One-shot, 8 moves, scattered obstacles and one-cell mazes", 4, 2)
FOUR_MOVES = Target("One-shot, 4 moves, the Moving AI maps", 5, 2)
PREPARED_STRUCTURED = Target("Prepared, 8 moves, game, street, room and wide-maze maps", 200, 25)
PREPARED_WEIGHTED = Target("Prepared, weighted maps", 50, 12)
SHORT = Target("One-shot, a short path on 16 x 16", least=2)
SHORT_ON_GRID = Target("Grid.astar, a short path on 16 x 16", least=3)


def contestants(weights, moves, pairs, rivals, kept):
    """`kept` names the entry that keeps a Grid, if there is one."""
    one_shot = partial(fastgrid.astar, weights, moves=moves)
    finders = {"fastgrid": one_shot}
    if kept:
        grid = fastgrid.Grid(weights, moves)
        finders[kept] = grid.astar
        if kept == "fastgrid prepared":
            grid.prepare()
    for start, goal in pairs[:3]:
        optimum = fastgrid.distance_field(weights, start, moves=moves)[goal]
        for find in finders.values():
            assert find(start, goal).cost == pytest.approx(optimum, rel=1e-9)
    ours = {name: partial(peers.run_all, find, pairs) for name, find in finders.items()}
    return peers.contenders(rivals, weights, moves, pairs) | ours


def on_map(name, moves, rivals, one_shot, prepared=()):
    def build():
        weights = maps.load(name)
        race.repeats = 50 if weights.size < 300_000 else 16 if weights.size < 2_000_000 else 8
        pairs = maps.random_pairs(weights, race.repeats)
        return contestants(weights, moves, pairs, rivals, prepared and "fastgrid prepared")

    ours = {"fastgrid": one_shot} | ({"fastgrid prepared": prepared} if prepared else {})
    race = Race(f"{name}, {moves} moves", ours, tuple(rivals), build)
    return race


def short(kind, moves):
    rivals = peers.WEIGHTED if kind == "noise" else peers.WALLS_ONLY

    def build():
        rng = np.random.default_rng(maps.SEED)
        weights = maps.noise(rng, 16) if kind == "noise" else np.ones((16, 16))
        if kind == "walls":
            weights[rng.random((16, 16)) < 0.15] = np.inf
        weights = weights.astype(np.float32)
        drawn = maps.random_pairs(weights, 4000)
        pairs = [pair for pair in drawn if 3 <= np.abs(np.subtract(*pair)).sum() <= 6][:500]
        return contestants(weights, moves, pairs, rivals, "fastgrid Grid")

    ours = {"fastgrid": (SHORT,), "fastgrid Grid": (SHORT_ON_GRID,)}
    return Race(f"{kind}-16, {moves} moves", ours, tuple(rivals), build, 500)


def walls_only(name, moves):
    if name not in maps.MOVING_AI:
        return on_map(name, moves, peers.WALLS_ONLY, (WALLS_ONLY,))
    if moves == 4:
        return on_map(name, moves, peers.WALLS_ONLY, (WALLS_ONLY, FOUR_MOVES))
    if name in maps.CLUTTERED:
        return on_map(name, moves, peers.WALLS_ONLY, (WALLS_ONLY, CLUTTERED))
    return on_map(name, moves, peers.WALLS_ONLY, (WALLS_ONLY, STRUCTURED), (PREPARED_STRUCTURED,))


test_weighted = as_test(
    on_map(
        name,
        moves,
        peers.WEIGHTED,
        (WEIGHTED,) if "-200" in name else (WEIGHTED, LARGE),
        (PREPARED_WEIGHTED,),
    )
    for moves in (4, 8)
    for name in maps.WEIGHTED
)
test_untuned = as_test(
    on_map(name, moves, peers.WEIGHTED, (UNTUNED,)) for moves in (4, 8) for name in maps.UNTUNED
)
test_walls_only = as_test(
    walls_only(name, moves)
    for moves in (4, 8)
    for name in [*maps.MOVING_AI, "maze_small.png", "open-200", "open-1024"]
)
test_short = as_test(short(kind, moves) for moves in (4, 8) for kind in ("noise", "walls", "open"))
