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

Move = dict[str, Any]

_NOT_IN_VIEW = {"type", "rules", "you", "ply", "seed", "moves", "legal"}
_NOT_IN_VIEW |= {"time_ms", "time_left_ms"}


class Turn:
    """The position in which you are to move."""

    deadline = 0.0

    def __init__(self, turn: dict[str, Any]) -> None:
        self.me: int = turn["you"]
        self.opponent: int = 3 - self.me
        self.legal: list[Move] = turn["legal"]
        self.moves: list[Move] = turn["moves"]
        self.options: dict[str, Any] = turn["rules"].get("options", {})
        self.view = {key: turn[key] for key in turn if key not in _NOT_IN_VIEW}

    def total_time_left(self) -> float:
        """Return the seconds until you lose on time, counting a clock or a bank."""
        return self.deadline - time.monotonic()


def _reply(move: Any, ply: int) -> str:
    if move is None:
        sys.exit("choose_move returned None. Return a move even when all moves lose.")
    try:
        return json.dumps({**move, "ply": ply}, default=operator.index)
    except TypeError:
        sys.exit(f"choose_move returned {move!r}. Return one of turn.legal, a dict.")


def _countdown(seconds: float) -> Callable[[], float]:
    deadline = time.monotonic() + seconds
    return lambda: deadline - time.monotonic()


def _no_input(prompt: object = "") -> str:
    raise RuntimeError("Remove input(): nobody types here, and the turn is given.")


def run_any_game(choose_move: Callable[[Turn, Callable[[], float]], Move]) -> None:
    """Answer the referee until it has no more to ask."""
    # Answers keep the real output to themselves, so that print() cannot disturb them.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    if sys.stdin.isatty():
        sys.exit("The referee runs this bot. Try: referee play . random --game RULES")
    builtins.input = _no_input
    for line in sys.stdin.buffer:
        message = json.loads(line)
        if message["type"] == "start":
            random.seed(message["seed"])
            print(json.dumps({"ready": True}), file=answers, flush=True)
        elif message["type"] == "turn":
            time_left = _countdown(message["time_ms"] / 1000)
            total_ms = message.get("time_left_ms", message["time_ms"])
            Turn.deadline = time.monotonic() + total_ms / 1000
            move = choose_move(Turn(message), time_left)
            print(_reply(move, message["ply"]), file=answers, flush=True)
