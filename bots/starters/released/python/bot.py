"""Your bot. Change choose_move, and leave protocol.py as it is."""

import random
from collections.abc import Callable

from protocol import Board, Move, run


def choose_move(board: Board, time_left: Callable[[], float]) -> Move:
    """Return the (row, col) to play.

    board.cells[row][col]   0 if empty, else board.me or board.opponent; row 0 is the top
    board.rows, board.cols  the size of the board
    board.connect           how many in a row win
    board.gravity           whether stones fall to the last row
    board.legal             every (row, col) that you may play
    time_left()             the seconds that you have left; stop with a fifth to spare
    """
    return random.choice(board.legal)


if __name__ == "__main__":
    run(choose_move)
