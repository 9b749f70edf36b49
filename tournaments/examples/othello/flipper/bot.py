"""Wins at once if it can, and otherwise turns over as many discs as it can."""

from collections.abc import Callable
from itertools import product

from protocol import Move, Turn, run_any_game

Cell = tuple[int, int]
Board = dict[Cell, int]


def captured(board: Board, cell: Cell, player: int) -> list[Cell]:
    found = []
    for down, right in product((-1, 0, 1), repeat=2):
        line = [(cell[0] + down, cell[1] + right)]
        while board.get(line[-1]) == 3 - player:
            line.append((line[-1][0] + down, line[-1][1] + right))
        if board.get(line.pop()) == player:
            found += line
    return found


def is_over(board: Board) -> bool:
    empty = (cell for cell in board if board[cell] == 0)
    return not any(captured(board, cell, p) for cell in empty for p in (1, 2))


def choose_move(turn: Turn, time_left: Callable[[], float]) -> Move:
    rows = enumerate(turn.view["board"])
    board = {(r, c): disc for r, row in rows for c, disc in enumerate(row)}

    def worth(move: Move) -> tuple[bool, int]:
        cell = move["row"], move["col"]
        after = board | dict.fromkeys([cell, *captured(board, cell, turn.me)], turn.me)
        discs = list(after.values())
        lead = discs.count(turn.me) - discs.count(turn.opponent)
        return lead > 0 and is_over(after), lead

    return max(turn.legal, key=worth)


if __name__ == "__main__":
    run_any_game(choose_move)
