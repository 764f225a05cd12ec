"""Worlds that callbacks describe."""

cimport cython
from libc.math cimport INFINITY, isnan
from libc.stdint cimport int64_t

import numbers

from ..base.rounding cimport tie_share
from ..base.slices cimport raise_for
from ..base.status cimport CALLBACK_FAILED, NO_MEMORY, RUNNING, Status
from ..estimates.distance cimport distance_to_boxes
from ..grid.graph cimport Box, Metric, MoveSet, wrapped
from ..grid.moves cimport MoveTable
from ..grid.steps cimport crossed_cells, factor_of, has_corners, is_long, may_pass
from ..search.labels cimport FLOODED, GOAL
from ..search.proposals cimport reserve
from ..search.route cimport Route, extend_route, reverse_route, start_route
from ..search.state cimport Entry, propose_sparse, seed_sparse
from ..search.table cimport Node, intern
from .arguments cimport read_cells, read_heuristic
from .custom cimport CustomSearch
from .path cimport adopt

from ..errors import SearchLimitError


cdef enum:
    BLOCKED = FLOODED  # nothing floods here, so the bit is free
    MOST_BOXES = 64


cdef double returned_number(object value, str name, tuple arguments) except? -1:
    if type(value) is not float and type(value) is not int and not isinstance(value, numbers.Real):
        raise TypeError(f"{name}{arguments} returned {value!r}; it must return a number")
    return value


@cython.final
cdef class ImplicitSearch(CustomSearch):
    cdef const MoveSet* moves
    cdef int64_t rows
    cdef int64_t cols
    cdef object blocked
    cdef object step_cost
    cdef object heuristic  # the caller's function, if any
    cdef const Metric* metric  # else this, if any
    cdef list goals
    cdef Box[MOST_BOXES] boxes  # one for each goal, or one round them all
    cdef int box_count

    cdef double distance_left(self, int64_t row, int64_t col) noexcept nogil:
        if self.metric == NULL:
            return 0
        return self.moves.discount * distance_to_boxes(
            self.metric, self.moves, self.rows, self.cols, self.boxes, self.box_count, row, col
        )

    cdef int ask_about(self, int64_t node, int64_t row, int64_t col) except -1:
        cdef double least = INFINITY
        cdef double estimate
        cell = (row, col)
        if self.blocked is not None and self.blocked(cell):
            self.search.labels.state[node] = BLOCKED
        elif self.heuristic is not None:
            for goal in self.goals:
                value = self.heuristic(cell, goal)
                estimate = value if type(value) is float else returned_number(
                    value, "heuristic", (cell, goal)
                )
                if isnan(estimate):
                    raise ValueError(f"heuristic{(cell, goal)} returned nan; return a lower bound")
                least = min(least, estimate)
            self.search.table.nodes[node].remaining = max(least, 0.0)
        return 0

    cdef int64_t node_at(self, int64_t row, int64_t col) except -1:
        """The callbacks hear of each cell once."""
        cdef int64_t known = self.search.table.size
        cdef int64_t node = intern(&self.search.table, row * self.cols + col)
        if node < 0:
            raise_for(NO_MEMORY)
        if node == known:
            self.search.table.nodes[node].remaining = self.distance_left(row, col)
            if self.blocked is not None or self.heuristic is not None:
                self.ask_about(node, row, col)
        return node

    cdef bint is_blocked(self, int64_t row, int64_t col) except -1:
        cdef int64_t node = self.node_at(row, col)
        return self.search.labels.state[node] & BLOCKED != 0

    cdef bint is_clear(
        self, int64_t row, int64_t col, int move, int64_t to_row, int64_t to_col
    ) except -1:
        """Whether no wall between its ends bars a step."""
        cdef const MoveSet* moves = self.moves
        cdef int64_t[4] at = [row, col, to_row, to_col]
        cdef bint meets_corner = has_corners(moves, move)
        cdef int pair
        for pair in range(moves.crossings[move].pairs if is_long(moves, move) else 0):
            meets_corner = moves.crossings[move].meets_corner
            crossed_cells(at, moves, row, col, move, pair, self.rows, self.cols)
            if self.is_blocked(at[0], at[1]) or self.is_blocked(at[2], at[3]):
                return False
        return not meets_corner or may_pass(
            moves, self.is_blocked(at[0], at[3]) + self.is_blocked(at[2], at[1])
        )

    cdef double ask_cost(self, tuple source, tuple target, int move) except -1:
        cdef double length = self.moves.steps[move].length
        value = self.step_cost(source, target, move)
        cdef double cost = value if type(value) is float else returned_number(
            value, "step_cost", (source, target, move)
        )
        if not cost >= 0:
            raise ValueError(
                f"step_cost{(source, target, move)} returned {value!r}; "
                "return 0 or more, or inf to forbid the step"
            )
        if self.metric != NULL and cost < length * (1 - tie_share()):
            raise ValueError(
                f"step_cost{(source, target, move)} returned {value!r}, less than the move's "
                f"length of {length!r}, so a named heuristic would overestimate; leave it out, "
                "pass your own, or shorten the lengths in Moves"
            )
        return cost

    cdef int propose_steps(self, int64_t parent) except -1:
        cdef const MoveSet* moves = self.moves
        cdef int64_t key = self.search.table.nodes[parent].key
        cdef int64_t row = key // self.cols
        cdef int64_t col = key - row * self.cols
        cdef int64_t to_row, to_col, node
        cdef double cost, factor
        cdef int move
        for move in range(moves.count):
            to_row = wrapped(row + moves.steps[move].drow, self.rows, moves.wrap_rows)
            to_col = wrapped(col + moves.steps[move].dcol, self.cols, moves.wrap_cols)
            if to_row < 0 or to_col < 0:
                continue
            node = self.node_at(to_row, to_col)
            # No step costs less than nothing, so one to a cell as cheap as this need not be priced.
            if self.search.labels.state[node] & BLOCKED or (
                self.search.labels.cost[node] >= self.search.labels.cost[parent]
            ):
                continue
            if self.blocked is not None and not self.is_clear(row, col, move, to_row, to_col):
                continue
            factor = factor_of(moves, move, row, col)
            if factor == INFINITY:
                continue
            cost = moves.steps[move].length
            if self.step_cost is not None:
                cost = self.ask_cost((row, col), (to_row, to_col), move)
            cost *= factor
            propose_sparse(self.search, parent, node, move, cost)
        return 0

    cdef Status expand(self, const Entry* entry) noexcept nogil:
        if not reserve(&self.search.proposals, self.moves.count):
            return NO_MEMORY
        with gil:
            try:
                self.propose_steps(entry.node)
            except BaseException as error:
                self.error = error
                return CALLBACK_FAILED
        return RUNNING

    cdef trace(self, MoveTable table):
        cdef const Node* nodes = self.search.table.nodes
        cdef int64_t node = self.search.best_node
        cdef Route route
        if not start_route(&route, 0, 0, self.search.best_cost):
            raise_for(NO_MEMORY)
        route.expanded = self.search.expanded
        while node >= self.search.table.starts:
            if not extend_route(&route, nodes[node].move, 1):
                raise_for(NO_MEMORY)
            node = nodes[node].parent
        route.row, route.col = nodes[node].key // self.cols, nodes[node].key % self.cols
        reverse_route(&route)
        return adopt(&route, table, self.rows, self.cols)


def find_implicit(
    int64_t rows, int64_t cols, start, goal, MoveTable table not None, blocked, step_cost,
    heuristic, int64_t max_expanded,
):
    """The path, or None."""
    cdef ImplicitSearch world = ImplicitSearch()
    cdef int64_t node, index
    cdef Box* box
    table.check_fits(rows, cols)
    starts = list(dict.fromkeys(read_cells(start, rows, cols, "start").tolist()))
    goals = [divmod(key, cols) for key in read_cells(goal, rows, cols, "goal").tolist()]
    world.moves = &table.set
    world.rows, world.cols = rows, cols
    world.blocked, world.step_cost = blocked, step_cost
    if callable(heuristic):
        world.heuristic = heuristic
    elif heuristic is not None or step_cost is None:
        world.metric = &table.set.metrics[<int>read_heuristic(heuristic)]
    world.goals = goals
    spans = [(row, row, col, col) for row, col in goals]
    if len(spans) > MOST_BOXES:
        goal_rows, goal_cols = zip(*goals)
        spans = [(min(goal_rows), max(goal_rows), min(goal_cols), max(goal_cols))]
    world.box_count = len(spans)
    for index in range(world.box_count):
        box = &world.boxes[index]
        box.top, box.bottom, box.left, box.right = spans[index]
    open_starts = [key for key in starts if blocked is None or not blocked(divmod(key, cols))]
    if not starts:
        raise ValueError("start has no cells; give one, or many")
    if not open_starts:
        others = ", as are the others" if len(starts) > 1 else ""
        raise ValueError(
            f"start {divmod(starts[0], cols)} is blocked{others}; start on an open cell"
        )
    world.start(open_starts[0])
    for key in open_starts[1:]:
        if not seed_sparse(world.search, key):
            raise_for(NO_MEMORY)
    for key in set(starts).difference(open_starts):
        node = intern(&world.search.table, key)
        if node < 0:
            raise_for(NO_MEMORY)
        world.search.labels.state[node] = BLOCKED
    reachable = False
    for row, col in goals:
        node = world.node_at(row, col)
        if not world.search.labels.state[node] & BLOCKED:
            world.search.labels.state[node] = GOAL
            reachable = True
    if not reachable:
        return None
    if not world.run(max_expanded, True):
        raise SearchLimitError(
            f"the search expanded max_expanded={max_expanded:,} nodes without reaching the goal, "
            "which may be walled in; raise max_expanded, or give a tighter heuristic"
        )
    return world.trace(table) if world.search.best_node >= 0 else None
