"""The rules of your game. Change these functions, and leave rules_support.py as it is.

As it stands, two players take stones from a heap, and whoever takes the last one wins.
"""

from __future__ import annotations

import random

from rules_support import Move, Options, Picture, Result, State, View, fail, run

# Each option with its default. Change one for a run with, say, --option most=4.
OPTIONS = {"most": 3}


def setup(options: Options) -> State:
    """Return the state in which a game starts.

    A state is a dict of numbers, strings, lists and other dicts, with no tuples or
    sets. Its "mover" is the player to move, 1 or 2. The other keys are yours.
    `random` is seeded for you, so that both games of a pair start alike.
    """
    if options["most"] < 1:
        fail("The option most must be 1 or more.")
    return {"mover": 1, "stones": random.randint(15, 25), "most": options["most"]}


def legal_moves(state: State) -> list[Move]:
    """Return a dict for each move that the mover may make."""
    most = min(state["most"], state["stones"])
    return [{"take": count} for count in range(1, most + 1)]


def play(state: State, move: Move) -> State:
    """Return the state after a legal move. Keep the mover to give an extra turn."""
    state["stones"] -= move["take"]
    state["mover"] = 3 - state["mover"]
    return state


def result(state: State) -> Result | None:
    """Return None while the game goes on. The winner is 1, 2, or None for a draw."""
    if state["stones"] > 0:
        return None
    return {"winner": 3 - state["mover"], "detail": "took the last stone"}


def view(state: State) -> View:
    """Return what a bot is told, beside the legal moves and the moves so far."""
    return {"stones": state["stones"], "most": state["most"]}


def picture(state: State) -> Picture:
    """Return what people see: a "text", a "grid", or both.

    A grid is a list of rows, in which 0 is empty, 1 and 2 are the players' stones,
    and a string is shown as it is.
    """
    return {"text": "o " * state["stones"] + f"({state['stones']} left)"}


if __name__ == "__main__":
    run(setup, legal_moves, play, result, view=view, picture=picture, options=OPTIONS)
