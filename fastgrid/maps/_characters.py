"""Text, legends, and rows of characters to weights with no Python work for each cell."""

import numbers
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._constants import WALL
from .._core.bindings.terrain import check_size
from .._types import Cell, Weights

type Legend = Mapping[str, float]

# `take` widens its indices to 8 bytes each; a block of this many stays in the cache.
_BLOCK = 1 << 15
_LARGEST_FLOAT32 = float(np.finfo(np.float32).max)


class Lines(NamedTuple):
    """A file's lines, less the blank ones around them. The first has `first_number`."""

    lines: list[str]
    first_number: int


def read_text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"it is binary, or text in another encoding (byte {error.object[error.start]:#04x} "
            f"on line {line}); save text as UTF-8"
        ) from None


def split_lines(text: str) -> Lines:
    if not isinstance(text, str):
        raise TypeError(f"expected text as a str, not {type(text).__name__}; see also read_map")
    if "\0" in text:
        raise ValueError("it holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 text")
    lines = text.removeprefix("\ufeff").splitlines()
    while lines and not lines[-1].strip():
        lines.pop()
    if not lines:
        raise ValueError("it is empty: there is no line with anything on it")
    leading_blanks = next(index for index, line in enumerate(lines) if line.strip())
    return Lines(lines[leading_blanks:], leading_blanks + 1)


def excerpt(text: str) -> str:
    """Quote a user's text for a message: short, and with control characters escaped."""
    return repr(text if len(text) <= 40 else text[:40] + "...")


def checked_legend(legend: Legend | None) -> dict[str, float]:
    if legend is None:
        return {}
    if not isinstance(legend, Mapping):
        raise TypeError(f"legend must be a mapping such as {{'~': 4}}, not {legend!r}")
    for character in legend:
        if not isinstance(character, str) or "\0" in character:
            raise ValueError(
                f"legend key {character!r} must be one character or cell in quotes, such as '~' "
                "or '-1'"
            )
    return {character: _legend_weight(character, value) for character, value in legend.items()}


def _legend_weight(character: str, value: object) -> float:
    if isinstance(value, bool | np.bool_):
        return 1.0 if value else WALL
    if not isinstance(value, numbers.Real):
        raise TypeError(f"legend gives {character!r} the weight {value!r}; use a number or WALL")
    if value < 0:
        raise ValueError(
            f"legend gives {character!r} the negative weight {value}; use 0 or more, "
            "or inf for a wall"
        )
    exact = value.item() if isinstance(value, np.generic) else value
    return float(exact) if exact < _LARGEST_FLOAT32 else WALL


class CharacterGrid:
    """Rows that may differ in length. `alphabet` is the set of characters in them."""

    def __init__(self, rows: Sequence[str]) -> None:
        self.rows = rows
        self.width = max(map(len, rows))
        check_size((len(rows), self.width))
        is_ascii = all(map(str.isascii, rows))
        # NumPy pads short rows with code 0, which no text holds: it stands for a missing cell.
        padded = np.array(rows, dtype=f"{'S' if is_ascii else 'U'}{self.width}")
        self._codes: NDArray[np.uint8 | np.uint32] = padded.view(
            np.uint8 if is_ascii else np.uint32
        )
        self.alphabet = self._ascii_alphabet() if is_ascii else frozenset().union(*rows)

    def _ascii_alphabet(self) -> frozenset[str]:
        seen = b"\0"
        for first in range(0, self._codes.size, _BLOCK):
            unseen = self._codes[first : first + _BLOCK].tobytes().translate(None, seen)
            seen += bytes(set(unseen))
        return frozenset(seen[1:].decode())

    def places(self, character: str) -> Iterator[Cell]:
        """Yield the cells that hold `character`, in reading order."""
        for row, line in enumerate(self.rows):
            col = line.find(character)
            while col >= 0:
                yield row, col
                col = line.find(character, col + 1)

    def weights(self, costs: Legend) -> Weights:
        """Look every cell up in `costs`. Other characters and missing cells are walls."""
        table = np.full(ord(max(self.alphabet)) + 1, WALL, dtype=np.float32)
        for character in self.alphabet & costs.keys():
            table[ord(character)] = costs[character]
        weights = np.empty((len(self.rows), self.width), dtype=np.float32)
        flat = weights.reshape(-1)
        for first in range(0, flat.size, _BLOCK):
            block = slice(first, first + _BLOCK)
            # Every code is in range; "clip" only spares `take` a buffered copy.
            table.take(self._codes[block], out=flat[block], mode="clip")
        return weights
