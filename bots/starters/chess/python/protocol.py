"""Talks to the referee. You need not change this file."""

import builtins
import json
import os
import random
import sys
import time
from collections.abc import Callable
from typing import Any

from board import Board, Move


def _reply(move: Any) -> dict[str, Any]:
    if move is None:
        sys.exit("choose_move returned None. Return a move even when all moves lose.")
    squares = (move[:2], move[2:]) if isinstance(move, str) else move
    try:
        start, end = squares
    except (TypeError, ValueError):
        sys.exit(f'choose_move returned {move!r}. Return two squares: ("e2", "e4").')
    return {"from": start, "to": end}


def _countdown(seconds: float) -> Callable[[], float]:
    deadline = time.monotonic() + seconds
    return lambda: deadline - time.monotonic()


def _no_input(prompt: object = "") -> str:
    raise RuntimeError("Remove input(): nobody types here, and the board is given.")


def run(choose_move: Callable[[Board, Callable[[], float]], Move]) -> None:
    """Answer the referee until it has no more to ask."""
    # Answers keep the real output to themselves, so that print() cannot disturb them.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    if sys.stdin.isatty():
        sys.exit("The referee runs this bot. Try: referee play . random --game chess")
    builtins.input = _no_input
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            if message["rules"]["game"] != "chess":
                sys.exit("This bot plays chess. Add --game chess to the command.")
            random.seed(message["seed"])
            print(json.dumps({"ready": True}), file=answers, flush=True)
        elif message["type"] == "turn":
            time_left = _countdown(message["time_ms"] / 1000)
            total_ms = message.get("time_left_ms", message["time_ms"])
            Board.deadline = time.monotonic() + total_ms / 1000
            board = Board(message["board"], white=message["you"] == 1)
            reply = _reply(choose_move(board, time_left))
            reply["ply"] = message["ply"]
            print(json.dumps(reply), file=answers, flush=True)
