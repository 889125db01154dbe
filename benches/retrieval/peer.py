"""bm25s on the benchmark's lookup, with its numba backend compiled beforehand.

peer.py index SENTENCES FOLDER            prints the seconds to tokenise and index
peer.py ask SENTENCES FOLDER QUERIES TOP  prints each query's seconds and scores
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import bm25s

# Storyloom's terms: two or more letters or digits, or one that is not ASCII.
PATTERN = r"[^\W_]{2,}|[^\W_\x00-\x7f]"


def read(file: str) -> tuple[list[str], set[int]]:
    """The sentences, and the numbers of those that end a story."""
    sentences: list[str] = []
    endings = set()
    with Path(file).open(encoding="utf-8", newline="\n") as lines:
        for line in lines:
            if line == "\n":
                endings.add(len(sentences) - 1)
            else:
                sentences.append(line[:-1])
    return sentences, endings


def tokenise(texts: list[str], *, ids: bool) -> Any:
    return bm25s.tokenize(
        texts,
        token_pattern=PATTERN,
        stopwords="english",
        return_ids=ids,
        show_progress=False,
    )


def build(sentences: list[str]) -> Any:
    model = bm25s.BM25(k1=1.2, b=0.75, method="lucene", backend="numba")
    start = time.perf_counter()
    model.index(tokenise(sentences, ids=True), show_progress=False)
    return model, time.perf_counter() - start


def index(file: str, folder: str) -> None:
    sentences, _ = read(file)
    build(sentences[:100])
    model, seconds = build(sentences)
    model.save(folder)
    print(seconds)


def ask(file: str, folder: str, queries_file: str, top: int) -> None:
    sentences, endings = read(file)
    model = bm25s.BM25.load(folder)
    queries: list[str] = json.loads(Path(queries_file).read_bytes())

    def look_up(query: str, k: int) -> list[tuple[int, float, str]]:
        """The best matches, each with its score and the sentence after it."""
        words = set(tokenise([query], ids=False)[0])
        known = [word for word in words if word and word in model.vocab_dict]
        if not known:
            return []
        found = model.retrieve([known], k=k, n_threads=1, show_progress=False)
        pairs = zip(found.documents[0].tolist(), found.scores[0].tolist(), strict=True)
        return [(at, score, sentences[(at + 1) % len(sentences)]) for at, score in pairs]

    def as_storyloom(query: str) -> list[float]:
        """The top scores, less endings and matches whose successors are the same."""
        best: dict[str, float] = {}
        for at, score, successor in look_up(query, 10 * top):
            if score > 0 and at not in endings:
                best.setdefault("".join(filter(str.isalnum, successor.lower())), score)
        return list(best.values())[:top]

    # This pass is not timed, and also compiles the code and warms the caches.
    scores = [as_storyloom(query) for query in queries]
    seconds = []
    for query in queries:
        start = time.perf_counter()
        look_up(query, top)
        seconds.append(time.perf_counter() - start)
    print(json.dumps({"seconds": seconds, "scores": scores}))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["index", file, folder]:
            index(file, folder)
        case ["ask", file, folder, queries_file, top]:
            ask(file, folder, queries_file, int(top))
        case _:
            sys.exit(__doc__)
