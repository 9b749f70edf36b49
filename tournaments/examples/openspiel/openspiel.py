"""Offers OpenSpiel's two-player games of perfect information: pip install open_spiel

Choose one with --option game=hex, or --option "game=hex(board_size=5)". A move has
OpenSpiel's name for it, as in {"action": "a7a6"}. A bot that uses OpenSpiel too can
apply the numbers in the view's `history`, and finds those of `legal` in its `actions`.
"""

from __future__ import annotations

import functools
import random
import re
from typing import Any

from rules_support import Move, Options, Picture, Result, State, View, fail, run

try:
    import pyspiel  # type: ignore[import-not-found]
except ImportError as error:
    fail(f"These rules need OpenSpiel ({error}). Run: pip install open_spiel")

OPTIONS = {"game": "breakthrough"}
# Some games can outlast the referee's limit, which would stop the whole run.
MOST_MOVES = 4000
# Recent positions are kept, because replaying a long game for each request is slow.
MOST_KEPT = 1000
kept: dict[tuple[str, str], Position] = {}


class Position:
    """One of OpenSpiel's states, with the names of its moves."""

    def __init__(self, spiel: Any) -> None:
        self.spiel = spiel
        self.text = re.sub(r"\x1b\[[0-9;]*m", "", str(spiel)).rstrip()
        self.actions: dict[str, int] = {}
        for action in spiel.legal_actions():
            name = spiel.action_to_string(action).strip()
            self.actions[f"{name} #{action}" if name in self.actions else name] = action


@functools.cache
def load(name: str) -> Any:
    if name.partition("(")[0] not in pyspiel.registered_names():
        fail(f"OpenSpiel has no game {name!r}. Try breakthrough, hex or mancala.")
    try:
        game = pyspiel.load_game(name)
    except (pyspiel.SpielError, LookupError, ValueError) as error:
        fail(f"OpenSpiel cannot load {name!r}: {error}")
    kind, kinds = game.get_type(), pyspiel.GameType
    needs = {
        "two players": game.num_players() == 2,
        "players who take turns": kind.dynamics == kinds.Dynamics.SEQUENTIAL,
        "perfect information": kind.information.name == "PERFECT_INFORMATION",
        "dice that can be seeded": kind.chance_mode.name != "SAMPLED_STOCHASTIC",
    }
    for need, is_met in needs.items():
        if not is_met:
            fail(f"{name} cannot be played here. Choose a game with {need}.")
    return game


def keep(state: State, spiel: Any) -> Position:
    if len(kept) >= MOST_KEPT:
        del kept[next(iter(kept))]
    kept[state["game"], state["history"]] = made = Position(spiel)
    return made


def position(state: State) -> Position:
    if found := kept.get((state["game"], state["history"])):
        return found
    spiel = load(state["game"]).new_initial_state()
    for action in state["history"].split():
        spiel.apply_action(int(action))
    return keep(state, spiel)


def roll_dice(state: State, spiel: Any) -> State:
    while spiel.is_chance_node():
        actions, chances = zip(*spiel.chance_outcomes())
        action = random.choices(actions, chances)[0]
        spiel.apply_action(action)
        state["history"] += f"{action} "
    state["mover"] = spiel.current_player() + 1
    keep(state, spiel)
    return state


def setup(options: Options) -> State:
    state = {"game": options["game"], "history": "", "moves": 0}
    return roll_dice(state, load(options["game"]).new_initial_state())


def legal_moves(state: State) -> list[Move]:
    return [{"action": name} for name in position(state).actions]


def play(state: State, move: Move) -> State:
    before = position(state)
    action = before.actions[move["action"]]
    state["history"] += f"{action} "
    state["moves"] += 1
    return roll_dice(state, before.spiel.child(action))


def result(state: State) -> Result | None:
    spiel = position(state).spiel
    if spiel.is_terminal():
        first, second = spiel.returns()
        return {"winner": None if first == second else 1 if first > second else 2}
    if state["moves"] >= MOST_MOVES:
        return {"winner": None, "detail": f"no result after {MOST_MOVES} moves"}
    return None


def view(state: State) -> View:
    now = position(state)
    return {
        "game": state["game"],
        "text": now.text,
        "history": state["history"].rstrip(),
        "actions": list(now.actions.values()),
    }


def picture(state: State) -> Picture:
    # A picture's text may have 8 KiB.
    return {"text": position(state).text.encode()[:8192].decode(errors="ignore")}


if __name__ == "__main__":
    run(setup, legal_moves, play, result, view=view, picture=picture, options=OPTIONS)
