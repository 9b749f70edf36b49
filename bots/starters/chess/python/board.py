"""King-capture chess, which has no castling, en passant, promotion or check."""

import time
from collections.abc import Iterator
from functools import cached_property

Move = tuple[str, str]

_NAMES = [[file + rank for file in "abcdefgh"] for rank in "87654321"]
_PLACES = {_NAMES[row][col]: (row, col) for row in range(8) for col in range(8)}
_STRAIGHT = [(0, 1), (1, 0), (0, -1), (-1, 0)]
_DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
_STEPS = {
    "n": [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)],
    "b": _DIAGONAL,
    "r": _STRAIGHT,
    "q": _STRAIGHT + _DIAGONAL,
    "k": _STRAIGHT + _DIAGONAL,
}


class Board:
    """A position. Do not change it: `after` makes the next one."""

    deadline = 0.0

    def __init__(self, cells: list[list[str]], white: bool) -> None:
        self.cells = cells
        self.white = white

    def total_time_left(self) -> float:
        """The seconds until you lose on time, counting a clock or a bank."""
        return self.deadline - time.monotonic()

    def at(self, square: str) -> str:
        """The letter on a square such as "e2", or "." if it is empty."""
        row, col = _PLACES[square]
        return self.cells[row][col]

    def after(self, move: Move) -> "Board":
        """The board after a legal move."""
        (row, col), (to_row, to_col) = _PLACES[move[0]], _PLACES[move[1]]
        cells = [line[:] for line in self.cells]
        cells[to_row][to_col], cells[row][col] = cells[row][col], "."
        return Board(cells, not self.white)

    @cached_property
    def legal(self) -> list[Move]:
        """The moves of the side to move. It has none if its king has been captured."""
        if not any(("K" if self.white else "k") in line for line in self.cells):
            return []
        return [
            (_NAMES[row][col], _NAMES[to_row][to_col])
            for row, line in enumerate(self.cells)
            for col, piece in enumerate(line)
            if piece != "." and piece.isupper() == self.white
            for to_row, to_col in self._reach(piece.lower(), row, col)
        ]

    def _is_enemy(self, row: int, col: int) -> bool:
        piece = self.cells[row][col]
        return piece != "." and piece.isupper() != self.white

    def _reach(self, kind: str, row: int, col: int) -> Iterator[tuple[int, int]]:
        if kind == "p":
            yield from self._pawn_reach(row, col)
        for down, right in _STEPS.get(kind, []):
            r, c = row + down, col + right
            while 0 <= r < 8 and 0 <= c < 8:
                is_empty = self.cells[r][c] == "."
                if is_empty or self._is_enemy(r, c):
                    yield r, c
                if not is_empty or kind in "nk":
                    break
                r, c = r + down, c + right

    def _pawn_reach(self, row: int, col: int) -> Iterator[tuple[int, int]]:
        down, home = (-1, 6) if self.white else (1, 1)
        ahead = row + down
        if not 0 <= ahead < 8:
            return
        if self.cells[ahead][col] == ".":
            yield ahead, col
            if row == home and self.cells[ahead + down][col] == ".":
                yield ahead + down, col
        for side in (col - 1, col + 1):
            if 0 <= side < 8 and self._is_enemy(ahead, side):
                yield ahead, side

    def __str__(self) -> str:
        return "\n".join(" ".join(line) for line in self.cells)
