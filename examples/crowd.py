"""A thousand agents follow one flow field while you draw walls. Needs pygame-ce.

Left button: draw walls. Right button: erase them. Space: move the goal to the pointer.
"""

import argparse

import numpy as np
import pygame

import fastgrid

SHAPE = (90, 140)
PIXELS = 8  # on a cell's side
AGENTS = 1000
WALL_COLOUR, AGENT_COLOUR, GOAL_COLOUR = (235, 235, 235), (255, 170, 40), (255, 60, 90)


class Crowd:
    def __init__(self) -> None:
        self.rng = np.random.default_rng(0)
        self.grid = fastgrid.Grid(np.ones(SHAPE, bool), moves=8)
        self.grid[15:75, 45] = self.grid[:40, 90] = self.grid[50:, 90] = fastgrid.WALL
        self.agents = self.rng.integers(SHAPE, size=(AGENTS, 2))
        self.head_for((45, 120))

    def head_for(self, goal: tuple[int, int]) -> None:
        self.goal = goal
        self.flow = self.grid.flow_field(goal)

    def paint(self, cell: tuple[int, int], is_open: bool) -> None:
        row, col = cell
        self.grid[max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2] = is_open
        self.head_for(self.goal)

    def advance(self) -> None:
        """Move some agents on, and start afresh those that have arrived or are stuck."""
        ahead = self.flow.step(self.agents)
        done = (ahead == self.agents).all(axis=1)
        moving = self.rng.random(AGENTS) < 0.5
        self.agents[moving] = ahead[moving]
        self.agents[done] = self.rng.integers(SHAPE, size=(done.sum(), 2))

    def picture(self) -> pygame.Surface:
        nearness = np.exp(-self.flow.cost / 80)
        image = (nearness[..., None] * (20, 70, 110) + 15).astype(np.uint8)
        image[tuple(self.agents.T)] = AGENT_COLOUR
        image[self.grid[:, :] == fastgrid.WALL] = WALL_COLOUR
        image[self.goal] = GOAL_COLOUR
        surface = pygame.surfarray.make_surface(image.swapaxes(0, 1))
        return pygame.transform.scale_by(surface, PIXELS)


def cell_at(position: tuple[int, int]) -> tuple[int, int]:
    x, y = position
    return min(max(y // PIXELS, 0), SHAPE[0] - 1), min(max(x // PIXELS, 0), SHAPE[1] - 1)


def run(frames: int | None = None) -> Crowd:
    pygame.display.init()
    pygame.display.set_caption("fastgrid: left draws, right erases, space moves the goal")
    screen = pygame.display.set_mode((SHAPE[1] * PIXELS, SHAPE[0] * PIXELS))
    crowd, clock = Crowd(), pygame.time.Clock()
    while frames is None or (frames := frames - 1) >= 0:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return crowd
            if event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE:
                crowd.head_for(cell_at(pygame.mouse.get_pos()))
            elif event.type == pygame.MOUSEMOTION and (event.buttons[0] or event.buttons[2]):
                crowd.paint(cell_at(event.pos), is_open=not event.buttons[0])
        crowd.advance()
        screen.blit(crowd.picture(), (0, 0))
        pygame.display.flip()
        clock.tick(60)
    return crowd


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, help="stop after this many")
    run(parser.parse_args().frames)
