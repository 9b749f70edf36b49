"""Your bot. Change choose_move, and leave protocol.py as it is."""

import random
from collections.abc import Callable

from protocol import Board, Move, run


def choose_move(board: Board, time_left: Callable[[], float]) -> Move:
    """Return the (row, col) to play.

    board.cells[row][col]    0 if empty, else board.me or board.opponent; row 0 is the top
    board.rows, board.cols   the size of the board
    board.connect            how many in a row win
    board.exact              whether a longer line does not win
    board.players            2, 3 or 4; the opponent is then the next in order
    board.gravity            whether stones fall to the last row
    board.legal              every (row, col) that you may play
    time_left()              the seconds left for this move; stop with a fifth to spare
    board.total_time_left()  all the time left, with any clock or bank
    """
    return random.choice(board.legal)


if __name__ == "__main__":
    run(choose_move)
