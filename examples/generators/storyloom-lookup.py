"""A Storyloom generator: it says a sentence that followed the story's last one in the corpus."""

import json
import random
import sys
from itertools import chain, pairwise
from pathlib import Path


def send(**line: object) -> None:
    print(json.dumps(line), flush=True)


def next_pairs(rewind: bool) -> list[tuple[str, str]]:  # "" begins and ends each story.
    send(service={"name": "corpus", "request": {"split": "train", "rewind": rewind}})
    stories = (["", *chain(*story["paragraphs"]), ""] for story in next(orders)["reply"])
    return [pair for story in stories for pair in pairwise(story)]


orders = (order for order in map(json.loads, sys.stdin) if order != "cancel")
about = {"name": "lookup", "version": "1", "about": "Recalls what came next"}
send(declaration={**about, "requests": ["train", "continue"]})
for order in orders:
    try:
        match order:
            case {"create": {"model": model}}:
                pairs = json.loads(Path(model, "pairs.json").read_text()) if model else []
            case {"call": {"request": "train", "out": out}}:
                while more := next_pairs(rewind=not pairs):
                    pairs += more
                Path(out, "pairs.json").write_text(json.dumps(pairs))
            case {"call": {"request": "continue", "after": after, "seed": seed}}:
                fit = [it for it in pairs if after.endswith(it[0]) and (it[0] or not after)]
                _, text = random.Random(seed).choice(fit or pairs)
                answer = {"text": text, "score": 0, "ends_story": not text}
                send(notice={"answer": {"continuation": answer}})
        send(end=None)
    except (OSError, ValueError) as error:
        send(end={"kind": "error", "message": str(error)})
