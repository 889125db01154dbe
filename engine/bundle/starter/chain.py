#!/usr/bin/env python3
"""A Storyloom generator: each word is drawn from those that followed the last in the corpus."""

import itertools
import json
import pathlib
import random
import sys
import traceback
from typing import Any

# Every call here is short, so a "cancel" can be passed over.
orders = (order for order in map(json.loads, sys.stdin) if order != "cancel")
follows: dict[str, list[str]] = {}  # The empty word is where stories begin and end.


def send(**line: Any) -> None:
    print(json.dumps(line), flush=True)


def train(out: str, rewind: bool = True) -> None:
    while True:
        send(service={"name": "corpus", "request": {"split": "train", "rewind": rewind}})
        stories, rewind = next(orders)["reply"], False
        if not stories:
            break
        for story in stories:
            words = " ".join(itertools.chain(*story["paragraphs"])).split()
            for word, follower in itertools.pairwise(["", *words, ""]):
                follows.setdefault(word, []).append(follower)
    pathlib.Path(out, "words.json").write_text(json.dumps(follows))


def sentence(after: str, rng: random.Random) -> str:
    word, text = ["", *after.split()][-1], ""
    while len(text) < 400 and not text.rstrip("\"'”’").endswith((".", "!", "?")):
        if not (word := rng.choice(follows.get(word, follows[""]))):
            break
        text += " " + word
    return text.strip()


name, about = pathlib.Path(__file__).stem.removeprefix("storyloom-"), "A chain of words"
send(declaration={"name": name, "version": "1", "about": about, "requests": ["train", "continue"]})
for order in orders:
    try:
        match order:
            case {"create": {"model": str(model)}}:
                follows = json.loads(pathlib.Path(model, "words.json").read_text())
            case {"call": {"request": "train", "out": out}}:
                train(out)
            case {"call": {"request": "continue", "after": after, "count": count, "seed": seed}}:
                rng = random.Random(seed)
                for text in dict.fromkeys(sentence(after, rng) for _ in range(count)):
                    answer = {"text": text, "score": 0, "ends_story": not text}
                    send(notice={"answer": {"continuation": answer}})
        send(end=None)
    except Exception as error:  # noqa: BLE001 (any fault costs one call)
        traceback.print_exc()
        send(end={"kind": "error", "message": repr(error)})
