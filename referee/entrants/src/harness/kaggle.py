"""Runs an agent written for Kaggle's ConnectX as a bot. Its file is the first argument."""

import ast
import json
import os
import random
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from typing import Any

Agent = Callable[..., Any]
# How the referee begins each cell, where it has turned a notebook into a script.
CELL_MARK = b"# %% notebook cell"
bad_cells: list[str] = []


class Fields(dict[str, Any]):
    """A dict whose keys are also its attributes."""

    def __init__(self, **fields: Any) -> None:
        super().__init__(fields)
        self.__dict__ = self

    def __reduce__(self) -> tuple[Any, ...]:
        """Has a copy or a pickle keep its attributes and its keys as one."""
        return Fields, (), None, None, iter(self.items())


def statements(text: bytes, path: str) -> Iterator[ast.stmt]:
    """The statements of each cell that is valid Python."""
    lines = b""
    for cell in re.split(b"(?m)^(?=" + CELL_MARK + b")", text):
        try:
            yield from ast.parse(lines + cell, path).body
        except SyntaxError as error:
            place = f"{path}:{error.lineno}"
            bad_cells.append(f"{place}: {error.msg}, so that cell was left out.")
        lines += b"\n" * cell.count(b"\n")


def run_notebook(text: bytes, path: str, names: dict[str, Any]) -> list[Agent]:
    """Runs a notebook's cells, and returns its functions, the likeliest agent last.

    A notebook goes on to play and plot games. Kaggle's package is imported last, so
    those statements fail at once, and are passed over.
    """

    def is_kaggles(node: ast.stmt) -> bool:
        is_import = isinstance(node, (ast.Import, ast.ImportFrom))
        return is_import and "kaggle_environments" in ast.unparse(node)

    nodes = list(statements(text, path))
    for node in sorted(nodes, key=is_kaggles):
        try:
            exec(compile(ast.Module([node], []), path, "exec"), names)  # noqa: S102
        except Exception as error:  # noqa: BLE001
            print(f"{path}:{node.lineno}: this is passed over: {error}")

    def likelihood(node: ast.FunctionDef) -> tuple[bool, bool]:
        first = [argument.arg for argument in node.args.args[:1]]
        return node.name in ("agent", "my_agent"), "".join(first).startswith("obs")

    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    found = [names.get(node.name) for node in sorted(functions, key=likelihood)]
    return [agent for agent in found if callable(agent)]


def load(path: str) -> Agent:
    """The last callable that the file defines, with fresh globals."""
    with open(path, "rb") as source:
        # On Kaggle an agent finds its data under this fixed path.
        folder = os.path.relpath(sys.path[0]).replace(os.sep, "/")
        text = source.read().replace(b"/kaggle_simulations/agent", os.fsencode(folder))
    names: dict[str, Any] = {}
    if text.startswith(CELL_MARK):
        agents = run_notebook(text, path, names)
    else:
        exec(compile(text, path, "exec"), names)  # noqa: S102
        agents = [value for value in names.values() if callable(value)]
    if not agents:
        sys.exit(f"{path} defines no function. Add: def agent(obs, config): ...")
    return agents[-1]


def act(agent: Agent, turn: dict[str, Any]) -> Any:
    rules, seconds = turn["rules"], turn["time_ms"] / 1000
    overage = (turn.get("time_left_ms", turn["time_ms"]) - turn["time_ms"]) / 1000
    observation = Fields(
        board=[cell for row in turn["board"] for cell in row],
        mark=turn["you"],
        step=turn["ply"],
        remainingOverageTime=overage,
    )
    configuration = Fields(
        rows=rules["rows"],
        columns=rules["cols"],
        inarow=rules["connect"],
        actTimeout=seconds,
        timeout=seconds,
        agentTimeout=seconds,
        runTimeout=seconds * rules["rows"] * rules["cols"] + 2 * overage,
        episodeSteps=rules["rows"] * rules["cols"] + 1,
        __raw_path__=sys.argv[0],
    )
    count = agent.__code__.co_argcount if hasattr(agent, "__code__") else 2
    column = agent(*[observation, configuration][:count])
    column = column.item() if getattr(column, "size", None) == 1 else column
    if not isinstance(column, (int, float)) or isinstance(column, bool):
        sys.exit(
            f"{getattr(agent, '__name__', agent)} returned {column!r}.\n"
            "The agent is the last function in its file, "
            "and must return a column even when all moves lose."
        )
    return column


def main() -> None:
    del sys.argv[0]
    sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    # A notebook may ask for input, and must not be handed a turn.
    turns = os.fdopen(os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for line in turns:
        message = json.loads(line)
        if message["type"] == "start":
            random.seed(message["seed"])
            agent = load(sys.argv[0])
            print('{"ready":true}', file=answers, flush=True)
        elif message["type"] == "turn":
            reply = {"col": act(agent, message), "ply": message["ply"]}
            print(json.dumps(reply), file=answers, flush=True)


try:
    main()
except Exception as error:  # noqa: BLE001
    # Only the agent's own frames mean anything to its author.
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)
    for cell in bad_cells[:3]:
        print(cell, file=sys.stderr)
    sys.exit(1)
