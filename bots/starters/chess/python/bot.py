"""Your bot. Change choose_move, and leave the other files as they are."""

import random
from collections.abc import Callable

from board import Board, Move
from protocol import run


def choose_move(board: Board, time_left: Callable[[], float]) -> Move:
    """Return the move to play, as in ("e2", "e4"). Capturing the king wins.

    board.cells[row][col]    "." or one of PNBRQK for White and pnbrqk for Black;
                             row 0 is rank 8, and col 0 is file a
    board.at("e2")           the same, by the square's name
    board.white              whether White is to move, which here means you
    board.legal              every move of the side to move
    board.after(move)        a new board, with the other side to move
    time_left()              the seconds left for this move; stop with a fifth to spare
    board.total_time_left()  all the time left, with any clock or bank
    """
    return random.choice(board.legal)


if __name__ == "__main__":
    run(choose_move)
