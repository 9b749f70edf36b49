"""Your bot. Change choose_move, and leave protocol.py as it is."""

import random
from collections.abc import Callable

from protocol import Move, Turn, run_any_game


def choose_move(turn: Turn, time_left: Callable[[], float]) -> Move:
    """Return one of turn.legal.

    turn.legal              every move that you may play, each a dict
    turn.moves              every move so far; a player may have moved twice in a row
    turn.me, turn.opponent  1 or 2
    turn.view               a dict of what the game tells you; print(turn.view) shows it
    turn.options            a dict of the game's options that were set for this run
    time_left()             the seconds left for this move; stop with a fifth to spare
    turn.total_time_left()  all the time left, with any clock or bank
    """
    return random.choice(turn.legal)


if __name__ == "__main__":
    run_any_game(choose_move)
