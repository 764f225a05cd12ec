"""Inputs that make a fast design blow up, or that need converting. None may lose to a peer."""

from functools import partial

import maps
import numpy as np
import peers
from race import Target, as_test, duel

import fastgrid

AWKWARD = Target("One-shot, awkward inputs on 512 x 512", least=1.5)
LONG = Target("Reading out a path of 500,000 cells", least=1)
SIZE = 512
RIVALS = {name: make for name, make in peers.WEIGHTED.items() if name.startswith(("pya", "dij"))}


def noise_with(value, where):
    def make(rng):
        weights = maps.noise(rng, SIZE)
        weights[where] = value
        return weights

    return make


def l_shaped_wall(rng):
    weights = rng.uniform(1, 2, (SIZE, SIZE))
    weights[400, 100:401] = weights[100:401, 400] = np.inf
    return weights


WEIGHTS = {
    "nearly equal": lambda rng: 1 + 1e-3 * rng.random((SIZE, SIZE)),
    "one cell of 1e-4": noise_with(1e-4, (100, 300)),
    "one cell of 0": noise_with(0, (100, 300)),
    "a column of 1e8": noise_with(1e8, np.s_[:, SIZE // 2]),
    "a plateau of zeros": noise_with(0, np.s_[100:400, 100:400]),
    "a third zeros": lambda rng: rng.choice([0, 1, 5], (SIZE, SIZE)),
    "from 0 to 1": lambda rng: rng.random((SIZE, SIZE)),
    "6 orders of magnitude": lambda rng: 10 ** rng.uniform(0, 6, (SIZE, SIZE)),
    "18 orders of magnitude": lambda rng: 10 ** rng.uniform(0, 18, (SIZE, SIZE)),
    "1 or 1e6": lambda rng: rng.choice([1, 1e6], (SIZE, SIZE)),
}
LAYOUTS = {
    "float64": lambda weights: weights.astype(np.float64),
    "Fortran order": np.asfortranarray,
    "uint8": lambda weights: weights.astype(np.uint8),
}


def race(name, moves, make, convert=np.asarray, **options):
    """The peers always get clean float32, and no options."""

    def build():
        weights = make(np.random.default_rng(maps.SEED)).astype(np.float32)
        pairs = maps.random_pairs(weights, 10)
        find = partial(fastgrid.astar, convert(weights), moves=moves, **options)
        rivals = RIVALS if weights.min() > 0 else {"dijkstra3d": RIVALS["dijkstra3d"]}
        ours = {"fastgrid": partial(peers.run_all, find, pairs)}
        return peers.contenders(rivals, weights, moves, pairs) | ours

    return duel(AWKWARD, f"{name}, {moves} moves", RIVALS, build, 10)


def unreachable(name, wall, **options):
    def build():
        weights = maps.noise(np.random.default_rng(maps.SEED), SIZE).astype(np.float32)
        weights[wall] = np.inf
        ends = (20, 20), (400, 400)
        path = fastgrid.astar(weights, *ends, **options)
        assert path is None or not path.reached
        return {
            "fastgrid": partial(fastgrid.astar, weights, *ends, **options),
            "pyastar2d": partial(RIVALS["pyastar2d"](weights, 4), *ends),
        }

    return duel(AWKWARD, name, ["pyastar2d"], build)


def many_goals(count):
    def build():
        rng = np.random.default_rng(maps.SEED)
        weights = maps.noise(rng, SIZE).astype(np.float32)
        goals = rng.integers(SIZE // 2, SIZE, (count, 2))
        nearest = fastgrid.astar(weights, (0, 0), goals)[-1]
        return {
            "fastgrid": partial(fastgrid.astar, weights, (0, 0), goals),
            "pyastar2d, told which": partial(RIVALS["pyastar2d"](weights, 4), (0, 0), nearest),
        }

    return duel(AWKWARD, f"{count:,} goals", ["pyastar2d, told which"], build)


def long_path(name, ours, theirs):
    def build():
        path = fastgrid.astar(*maps.serpentine(1001))
        return {"fastgrid": partial(ours, path), "NumPy": partial(theirs, np.array(path))}

    return duel(LONG, name, ["NumPy"], build)


def spelled(cells):
    steps = np.diff(cells, axis=0)
    return np.frombuffer(b"NW ES", "S1")[2 * steps[:, 0] + steps[:, 1] + 2].tobytes().decode()


POCKET = np.pad(np.pad(np.zeros((9, 9), bool), 1, constant_values=True), (395, SIZE - 406))
noise = partial(maps.noise, size=SIZE)
test_weights = as_test(
    race(name, moves, make) for name, make in WEIGHTS.items() for moves in (4, 8)
)
test_layouts = as_test(race(name, 4, noise, convert) for name, convert in LAYOUTS.items())
test_options = as_test(
    [
        race("greed=2 round an L", 4, l_shaped_wall, greed=2),
        race("greed=1.1 on noise", 4, noise, greed=1.1),
        race("a bool mask", 8, lambda rng: np.where(POCKET, np.inf, 1), np.isfinite),
        unreachable("a walled-in goal", POCKET),
        unreachable("a walled-in goal, closest", POCKET, closest=True),
        unreachable("a map cut in two", np.s_[:, 300]),
        unreachable("a map cut in two, closest", np.s_[:, 300], closest=True),
        many_goals(5),
        many_goals(10_000),
    ]
)
test_long_paths = as_test(
    [
        long_path(".points", lambda path: path.points, lambda cells: [*map(tuple, cells.tolist())]),
        long_path(".directions()", fastgrid.Path.directions, spelled),
    ]
)
