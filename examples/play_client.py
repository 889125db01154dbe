#!/usr/bin/env python3
"""Plays a world through `storyloom play --json`, as a game engine would.

    python3 examples/play_client.py storyloom play aladdin --as Aladdin

It makes the move that the story wants, or else waits, and prints what happens.
"""

import json
import subprocess
import sys
from typing import Any

Reply = dict[str, Any]
MOST_TURNS = 200


class GameError(Exception):
    """A request failed. The game is as it was."""


class Game:
    """A running `storyloom play`. `view` is the last turn, with the moves that are on offer."""

    def __init__(self, command: list[str]) -> None:
        self.process = subprocess.Popen(
            [*command, "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        self.view: Reply = {}
        self.read()

    def ask(self, do: str, **fields: Any) -> Reply:
        assert self.process.stdin
        print(json.dumps({"do": do, **fields}), file=self.process.stdin, flush=True)
        return self.read()

    def read(self) -> Reply:
        assert self.process.stdout
        for line in self.process.stdout:
            reply: Reply = json.loads(line)
            if reply["reply"] == "error":
                raise GameError(reply["message"])
            if reply["reply"] in ("turn", "reloaded"):
                self.view = reply
            # Under --watch, these two come unasked.
            if reply["reply"] not in ("reloaded", "not_reloaded"):
                return reply
        raise GameError("storyloom has stopped")

    def close(self) -> None:
        self.process.communicate()


def main(command: list[str]) -> None:
    game = Game(command)
    print(game.view["text"])
    while game.view["status"] not in ("ended", "dead_end") and game.view["turn"] < MOST_TURNS:
        if game.view["hint"] is None:
            print("> wait")
            game.ask("wait")
        else:
            move = game.view["moves"][game.view["hint"]]
            print(">", move["label"])
            game.ask("move", action=move["action"], args=move["args"])
        print(game.view["text"])
        for event in game.view["events"]:
            if event["tags"]:
                print("  tags:", event["tags"])
    print(f"[{game.view['status']}]")
    game.close()


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    try:
        main(sys.argv[1:])
    except (GameError, OSError) as error:
        sys.exit(f"error: {error}")
