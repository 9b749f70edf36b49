"""Compares a rules program with OpenSpiel over seeded random games.

Usage: openspiel_agreement.py othello|kalah GAMES COMMAND...
"""

import json
import random
import subprocess
import sys
from collections import Counter
from typing import Any

import pyspiel  # type: ignore[import-not-found]

GAMES = {"othello": "othello", "kalah": "mancala"}
OTHELLO_PASS = 64


def move_of(game: str, action: int) -> dict[str, int]:
    if game == "othello":
        return {"row": action // 8, "col": action % 8}
    # OpenSpiel numbers the first player's pits from 1, and the second's from 8.
    return {"pit": action % 7 - 1}


def ask(rules: "subprocess.Popen[str]", **request: object) -> Any:
    assert rules.stdin and rules.stdout
    print(json.dumps(request), file=rules.stdin, flush=True)
    line = rules.stdout.readline()
    if not line:
        sys.exit(f"The rules gave no answer to {json.dumps(request)}")
    return json.loads(line)


def facts(answer: Any) -> dict[str, object]:
    if "result" in answer:
        return {"winner": answer["result"]["winner"]}
    legal = sorted(json.dumps(move, sort_keys=True) for move in answer["legal"])
    return {"mover": answer["mover"], "legal": legal}


def expected(game: str, state: Any) -> dict[str, object]:
    if state.is_terminal():
        return {"winner": {1: 1, -1: 2, 0: None}[state.returns()[0]]}
    legal = [move_of(game, action) for action in state.legal_actions()]
    return facts({"mover": state.current_player() + 1, "legal": legal})


def compare(game: str, seed: int, rules: "subprocess.Popen[str]") -> Counter[str]:
    state = pyspiel.load_game(GAMES[game]).new_initial_state()
    answer = ask(rules, type="setup", seed=seed, options={})
    chooser, counts = random.Random(seed), Counter(games=1)
    while facts(answer) == expected(game, state):
        if state.is_terminal():
            counts["draws"] += answer["result"]["winner"] is None
            return counts
        mover, action = state.current_player(), chooser.choice(state.legal_actions())
        move = move_of(game, action)
        answer = ask(rules, type="play", state=answer["state"], move=move)
        state.apply_action(action)
        counts["moves"] += 1
        counts["extra_turns"] += state.current_player() == mover
        if game == "othello" and state.legal_actions() == [OTHELLO_PASS]:
            state.apply_action(OTHELLO_PASS)
            counts["passes"] += 1
    sys.exit(
        f"Game {seed} differs after OpenSpiel's actions {state.history()}:\n{state}\n"
        f"OpenSpiel: {expected(game, state)}\nThe rules: {facts(answer)}"
    )


def main() -> None:
    if len(sys.argv) < 4 or sys.argv[1] not in GAMES or not sys.argv[2].isdecimal():
        sys.exit(__doc__)
    game, games, *command = sys.argv[1:]
    totals = Counter(games=0, moves=0, passes=0, extra_turns=0, draws=0)
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as rules:
        for seed in range(int(games)):
            totals.update(compare(game, seed, rules))
    print(json.dumps(totals))


if __name__ == "__main__":
    main()
