"""Kalah. A player's pits are numbered from 0, in the order in which seeds are sown.

A move sows a pit's seeds one by one: along the mover's pits, into the mover's store,
and along the other player's pits. If the last seed falls in the store, the mover goes
again. If it falls in an empty pit of the mover's that faces some seeds, it goes to the
store with them. When either side is empty, each player keeps the seeds on their side.
"""

from __future__ import annotations

from rules_support import Move, Options, Picture, Result, State, View, fail, run

OPTIONS = {"pits": 6, "seeds": 4}


def setup(options: Options) -> State:
    pits, seeds = options["pits"], options["seeds"]
    if not (1 <= pits <= 20 and 1 <= seeds <= 20):
        fail("The options pits and seeds must each be from 1 to 20.")
    # Each side is a player's pits, and then their store.
    return {"mover": 1, "sides": [[seeds] * pits + [0] for _ in range(2)]}


def legal_moves(state: State) -> list[Move]:
    pits = state["sides"][state["mover"] - 1][:-1]
    return [{"pit": pit} for pit, seeds in enumerate(pits) if seeds]


def play(state: State, move: Move) -> State:
    mine = state["sides"][state["mover"] - 1]
    theirs = state["sides"][2 - state["mover"]]
    store, at = len(mine) - 1, move["pit"]
    ring = mine + theirs[:-1]
    seeds, ring[at] = ring[at], 0
    for _ in range(seeds):
        at = (at + 1) % len(ring)
        ring[at] += 1
    facing = 2 * store - at
    if at < store and ring[at] == 1 and ring[facing]:
        ring[store] += 1 + ring[facing]
        ring[at] = ring[facing] = 0
    mine[:], theirs[:-1] = ring[: store + 1], ring[store + 1 :]
    if at != store:
        state["mover"] = 3 - state["mover"]
    return state


def result(state: State) -> Result | None:
    if all(any(side[:-1]) for side in state["sides"]):
        return None
    first, second = map(sum, state["sides"])
    winner = None if first == second else 1 if first > second else 2
    return {"winner": winner, "detail": f"{max(first, second)} to {min(first, second)}"}


def view(state: State) -> View:
    """Tell the pits and the store of each player, with player 1's first."""
    sides = state["sides"]
    return {"pits": [s[:-1] for s in sides], "stores": [s[-1] for s in sides]}


def picture(state: State) -> Picture:
    first, second = ([*map(str, side[:-1]), f"[{side[-1]}]"] for side in state["sides"])
    return {
        "grid": [[*reversed(second), ""], ["", *first]],
        "text": "Player 1 is below. Each player's pit 0 is farthest from their store.",
    }


if __name__ == "__main__":
    run(setup, legal_moves, play, result, view=view, picture=picture, options=OPTIONS)
