"""Talks to the referee. You need not change this file."""

import builtins
import json
import operator
import os
import random
import sys
import time
from collections.abc import Callable
from typing import Any

Move = tuple[int, int]


class Board:
    """The position in which you are to move."""

    deadline = 0.0

    def __init__(self, turn: dict[str, Any]) -> None:
        self.rows: int = turn["rules"]["rows"]
        self.cols: int = turn["rules"]["cols"]
        self.connect: int = turn["rules"]["connect"]
        self.gravity: bool = turn["rules"]["gravity"]
        self.exact: bool = turn["rules"].get("exact", False)
        self.players: int = turn["rules"].get("players", 2)
        self.me: int = turn["you"]
        self.opponent: int = self.me % self.players + 1
        self.cells: list[list[int]] = turn["board"]
        self.legal: list[Move] = [(m["row"], m["col"]) for m in turn["legal"]]
        self.moves: list[Move] = [(m["row"], m["col"]) for m in turn["moves"]]

    def total_time_left(self) -> float:
        """Return the seconds until you lose on time, counting a clock or a bank."""
        return self.deadline - time.monotonic()

    def __str__(self) -> str:
        return "\n".join(" ".join(".XO#V"[cell] for cell in row) for row in self.cells)


def _reply(move: Any, gravity: bool) -> dict[str, int]:
    if move is None:
        sys.exit("choose_move returned None. Return a move even when all moves lose.")
    try:
        if gravity and not hasattr(move, "__len__"):
            return {"col": operator.index(move)}
        row, col = move
        return {"row": operator.index(row), "col": operator.index(col)}
    except (TypeError, ValueError):
        sys.exit(f"choose_move returned {move!r}. Return (row, col), as whole numbers.")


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
        sys.exit("The referee runs this bot. Try: referee play . random")
    builtins.input = _no_input
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            if message["rules"]["game"] != "connect-n":
                sys.exit(
                    "This bot plays Connect-N. For chess: referee new --game chess"
                )
            random.seed(message["seed"])
            print(json.dumps({"ready": True}), file=answers, flush=True)
        elif message["type"] == "turn":
            time_left = _countdown(message["time_ms"] / 1000)
            total_ms = message.get("time_left_ms", message["time_ms"])
            Board.deadline = time.monotonic() + total_ms / 1000
            board = Board(message)
            reply = _reply(choose_move(board, time_left), board.gravity)
            reply["ply"] = message["ply"]
            print(json.dumps(reply), file=answers, flush=True)
