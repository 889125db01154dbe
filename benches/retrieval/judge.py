"""Judges suggestions with two models that retrieval never uses, and prints a table.

judge.py SUGGESTIONS VERDICTS

VERDICTS keeps the models' answers, so that a second run pays only for what is new.
"""

import hashlib
import json
import math
import re
import statistics
import sys
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
import transformers

LANGUAGE_MODEL = "distilbert/distilgpt2"
NAME_MODEL = "dslim/bert-base-NER"
CONTEXT_TOKENS = 160
SENTENCE_TOKENS = 160

# A capital after a small letter or a comma cannot be that of a sentence or a speech.
INNER_CAPITAL = re.compile(r"(?<=[a-z,] )[A-Z][^\W\d_]+")
WORD = re.compile(r"[^\W\d_]+")


class Judge:
    """The two models, loaded when first needed, and their answers so far."""

    def __init__(self, verdicts: dict[str, Any]) -> None:
        self.verdicts = verdicts
        fast = torch.cpu.get_capabilities().get("avx512_bf16", False)
        self.dtype = torch.bfloat16 if fast else torch.float32

    @cached_property
    def tokeniser(self) -> Any:
        return transformers.AutoTokenizer.from_pretrained(LANGUAGE_MODEL)

    @cached_property
    def model(self) -> Any:
        return transformers.AutoModelForCausalLM.from_pretrained(LANGUAGE_MODEL, dtype=self.dtype)

    @cached_property
    def tagger(self) -> Any:
        return transformers.pipeline(
            "token-classification",
            NAME_MODEL,
            aggregation_strategy="first",
            dtype=self.dtype,
        )

    def likelihoods(self, context: str, sentences: list[str]) -> dict[str, float]:
        """Each sentence's log-probability after the context, in nats a token."""
        context = " ".join(context.split()[-CONTEXT_TOKENS:])
        digest = hashlib.sha256(context.encode()).hexdigest()[:16]
        new = sorted({s for s in sentences if digest + s not in self.verdicts})
        if new:
            for sentence, score in zip(new, self.read(context, new), strict=True):
                self.verdicts[digest + sentence] = score
        return {sentence: self.verdicts[digest + sentence] for sentence in sentences}

    def read(self, context: str, sentences: list[str]) -> list[float]:
        """One pass over the context and all the sentences, none of which sees another."""
        tokens = self.tokeniser.encode(context)[-CONTEXT_TOKENS:]
        shared = len(tokens)
        positions, owners = list(range(shared)), [0] * shared
        predictors, lengths = [], []
        for owner, sentence in enumerate(sentences, 1):
            own = self.tokeniser.encode(" " + sentence)[:SENTENCE_TOKENS]
            predictors += [shared - 1, *range(len(tokens), len(tokens) + len(own) - 1)]
            positions += range(shared, shared + len(own))
            owners += [owner] * len(own)
            lengths.append(len(own))
            tokens += own
        of = torch.tensor(owners)
        sees = ((of[:, None] == of) | (of == 0)).tril()
        mask = torch.zeros(sees.shape, dtype=self.dtype).masked_fill(~sees, -math.inf)
        with torch.inference_mode():
            states = self.model.transformer(
                torch.tensor([tokens]),
                position_ids=torch.tensor([positions]),
                attention_mask=mask[None, None],
                use_cache=False,
            ).last_hidden_state[0, predictors]
            logits = torch.nn.functional.linear(states, self.centred_vocabulary).float()
            losses = torch.nn.functional.cross_entropy(
                logits, torch.tensor(tokens[shared:]), reduction="none"
            )
        return [-float(part.mean()) for part in losses.split(lengths)]

    @cached_property
    def centred_vocabulary(self) -> Any:
        """GPT-2's logits lie near -100, where bfloat16 is coarse. A shift is free."""
        weights = self.model.lm_head.weight.detach().float()
        return (weights - weights.mean(0)).to(self.dtype)

    def people(self, sentence: str) -> list[str]:
        """The words of the sentence that the tagger takes for people's names."""
        key = "people " + sentence
        if key not in self.verdicts:
            found = [e for e in self.tagger(sentence) if e["entity_group"] == "PER"]
            self.verdicts[key] = [sentence[e["start"] : e["end"]] for e in found]
        return [word for name in self.verdicts[key] for word in WORD.findall(name)]


def any_outsider(names: list[str], context: str) -> bool:
    known = set(WORD.findall(context.lower()))
    return any(name[0].isupper() and name.lower() not in known for name in names)


def mean_and_error(values: list[float]) -> str:
    error = statistics.stdev(values) / math.sqrt(len(values))
    return f"{statistics.fmean(values):.2f} ± {error:.2f}"


def table(places: list[Any], judge: Judge) -> None:
    def texts(place: Any) -> list[str]:
        return [row["text"] for row in place["rows"]]

    # Someone else's story is that of the next place in another story.
    others = [
        next(p for p in places[at:] + places[:at] if p["story"] != place["story"])
        for at, place in enumerate(places)
    ]
    for place in places:
        guests = [p for p, other in zip(places, others, strict=True) if other is place]
        judge.likelihoods(place["context"], [t for p in [place, *guests] for t in texts(p)])
    with_cast = [place for place in places if INNER_CAPITAL.search(place["context"])]

    print(f"{len(places)} places, {len(with_cast)} of them with a cast\n")
    print("| Suggestion | Fit | Outsiders, by tagger | By capitals | Words |")
    print("|---|--:|--:|--:|--:|")
    for number, row in enumerate(places[0]["rows"]):
        fits, words = [], []
        for place, other in zip(places, others, strict=True):
            text = texts(place)[number]
            here, there = (judge.likelihoods(p["context"], [text]) for p in (place, other))
            fits.append(here[text] - there[text])
            words.append(len(text.split()))
        shares = [
            statistics.fmean(
                any_outsider(names(texts(place)[number]), place["context"]) for place in with_cast
            )
            for names in (judge.people, INNER_CAPITAL.findall)
        ]
        print(
            f"| {row['name']} | {mean_and_error(fits)} | {shares[0]:.1%} "
            f"| {shares[1]:.1%} | {statistics.fmean(words):.0f} |"
        )


def main(suggestions: Path, verdicts: Path) -> None:
    judge = Judge(json.loads(verdicts.read_bytes()) if verdicts.exists() else {})
    try:
        table([json.loads(line) for line in suggestions.read_bytes().splitlines()], judge)
    finally:
        verdicts.write_text(json.dumps(judge.verdicts))


if __name__ == "__main__":
    match sys.argv[1:]:
        case [suggestions, verdicts]:
            main(Path(suggestions), Path(verdicts))
        case _:
            sys.exit(__doc__)
