"""PyTorch's side of the benchmark: answers one JSON request a line on standard input."""

import json
import math
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

import torch
from torch import Tensor, nn
from torch.nn import functional

Json = dict[str, Any]
State: TypeAlias = Tensor | tuple[Tensor, Tensor] | None

DEVICE = torch.device(sys.argv[1])
torch.backends.cudnn.allow_tf32 = False
torch.backends.cuda.matmul.allow_tf32 = False


class Model(nn.Module):
    """The network of a Storyloom description, from PyTorch's own layers."""

    def __init__(self, description: Json) -> None:
        super().__init__()
        words, width, hidden = (description[key] for key in ("vocabulary", "embedding", "hidden"))
        self.cutoffs: list[int] = description["cutoffs"]
        self.embedding = nn.Embedding(words, width)
        stack = {"elman": nn.RNN, "gru": nn.GRU, "lstm": nn.LSTM}[description["cell"]]
        self.stack = stack(width, hidden, description["layers"])
        self.output: nn.Linear | nn.AdaptiveLogSoftmaxWithLoss
        if self.cutoffs:
            self.output = nn.AdaptiveLogSoftmaxWithLoss(hidden, words, self.cutoffs, head_bias=True)
        else:
            self.output = nn.Linear(hidden, words)
            if description["tied"]:
                self.output.weight = self.embedding.weight
        self.to(DEVICE)

    def forward(self, inputs: Tensor, targets: Tensor, state: State) -> tuple[Tensor, State]:
        hidden, end = self.stack(self.embedding(inputs), state)
        hidden, targets = hidden.flatten(0, 1), targets.flatten()
        state = (end[0].detach(), end[1].detach()) if isinstance(end, tuple) else end.detach()
        if self.cutoffs:
            return self.output(hidden, targets).loss, state
        return functional.cross_entropy(self.output(hidden), targets), state


def windows(text: Tensor, length: int) -> Iterator[tuple[Tensor, Tensor]]:
    """The inputs and targets of each step over a time-major text."""
    for start in range(0, len(text) - 1, length):
        window = text[start : start + length + 1]
        yield window[:-1], window[1:]


def now() -> float:
    if DEVICE.type != "cpu":
        torch.accelerator.synchronize()
    return time.perf_counter()


def rate(step: Callable[[], object], seconds: float) -> float:
    """Steps a second, after one to warm up."""
    step()
    start, count = now(), 0
    while time.perf_counter() - start < seconds:
        step()
        count += 1
    return count / (now() - start)


def train(request: Json) -> float:
    model, rows = Model(request["description"]), request["rows"]
    text = torch.tensor(request["text"], device=DEVICE).view(-1, rows)
    batches = list(windows(text, request["window"]))
    adam = torch.optim.Adam(model.parameters(), fused=True)
    state: State = None

    def step() -> None:
        nonlocal state
        batches.append(batches.pop(0))
        adam.zero_grad()
        loss, state = model(*batches[0], state)
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        adam.step()

    return rate(step, request["seconds"]) * int(batches[0][0].numel())


@torch.inference_mode()
def sample(request: Json) -> float:
    """The better of the stacked module and its cells one by one, which suit a single token."""
    description, rows = request["description"], request["rows"]
    model = Model(description)
    kind = {"elman": nn.RNNCell, "gru": nn.GRUCell, "lstm": nn.LSTMCell}[description["cell"]]
    widths = [description["embedding"]] + [description["hidden"]] * (description["layers"] - 1)
    cells = [kind(width, description["hidden"], device=DEVICE) for width in widths]
    tokens = torch.ones(rows, dtype=torch.long, device=DEVICE)
    states: list[Any] = [None] * (len(cells) + 1)

    def draw(hidden: Tensor) -> None:
        nonlocal tokens
        # This is several times as fast as `multinomial`.
        totals = model.output(hidden).softmax(1).cumsum(1)
        chances = torch.rand(rows, 1, device=DEVICE) * totals[:, -1:]
        tokens = torch.searchsorted(totals, chances)[:, 0]
        tokens.tolist()

    def stacked() -> None:
        hidden, states[-1] = model.stack(model.embedding(tokens)[None], states[-1])
        draw(hidden[0])

    def one_by_one() -> None:
        signal = model.embedding(tokens)
        for layer, cell in enumerate(cells):
            states[layer] = cell(signal, states[layer])
            signal = states[layer][0] if kind is nn.LSTMCell else states[layer]
        draw(signal)

    return float(rows * max(rate(step, request["seconds"] / 2) for step in (stacked, one_by_one)))


def parameters(description: Json, weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """Storyloom's matrices under PyTorch's names, in a way that gradients flow back through."""
    named = {"embedding.weight": weights["embedding"]}
    for layer in range(description["layers"]):
        bias = weights[f"bias.{layer}"]
        recurrent_bias = torch.zeros_like(bias)
        if description["cell"] == "gru":
            bias, recurrent_bias = bias[:3], torch.cat([recurrent_bias[:2], bias[3:]])
        named |= {
            f"stack.weight_ih_l{layer}": weights[f"input.{layer}"],
            f"stack.weight_hh_l{layer}": weights[f"recurrent.{layer}"],
            f"stack.bias_ih_l{layer}": bias.flatten(),
            f"stack.bias_hh_l{layer}": recurrent_bias.flatten(),
        }
    bias, cutoffs = weights["output_bias"].flatten(), description["cutoffs"]
    if not cutoffs:
        table = weights["embedding" if description["tied"] else "output.0"]
        return named | {"output.weight": table, "output.bias": bias}
    # PyTorch's head has the tails' entries last.
    tails = len(cutoffs)
    biases = bias.tensor_split([tails + cutoff for cutoff in cutoffs])
    named["output.head.weight"] = weights["output.0"].roll(-tails, 0)
    named["output.head.bias"] = biases[0].roll(-tails, 0)
    for tail in range(tails):
        named[f"output.tail.{tail}.0.weight"] = weights[f"projection.{tail + 1}"]
        named[f"output.tail.{tail}.1.weight"] = weights[f"output.{tail + 1}"]
        named[f"output.tail.{tail}.1.bias"] = biases[tail + 1]
    return named


def differentiate(request: Json) -> Json:
    """The loss of one batch under the given weights, and its gradient."""
    model = Model(request["description"])
    weights = {
        name: torch.tensor(rows, device=DEVICE, requires_grad=True)
        for name, rows in request["weights"].items()
    }
    text = torch.tensor(request["text"], device=DEVICE).view(-1, request["rows"])
    named = parameters(request["description"], weights)
    loss, _ = torch.func.functional_call(
        model, named, (text[:-1], text[1:], None), tie_weights=False
    )
    torch.autograd.backward(loss)
    gradients = {name: each.grad for name, each in weights.items()}
    return {
        "loss": loss.item(),
        "gradients": {
            name: each.flatten().tolist() for name, each in gradients.items() if each is not None
        },
    }


def zaremba(request: Json) -> Json:
    """Zaremba, Sutskever and Vinyals's small recipe on Penn Treebank, for so many epochs of 13."""
    numbers: dict[str, int] = {}

    def read(split: str, rows: int) -> Tensor:
        lines = (Path(request["folder"]) / f"ptb.{split}.txt").read_text().strip().splitlines()
        words = [word for line in lines for word in [*line.split(), "<eos>"]]
        text = torch.tensor([numbers.setdefault(word, len(numbers)) for word in words])
        return text[: len(text) // rows * rows].view(rows, -1).t().contiguous().to(DEVICE)

    text, test = read("train", 20), read("test", 1)
    shape = {"embedding": 200, "hidden": 200, "layers": 2, "tied": False, "cutoffs": []}
    model = Model({"cell": "lstm", "vocabulary": len(numbers), **shape})
    for each in model.parameters():
        nn.init.uniform_(each, -0.1, 0.1)

    start = now()
    for epoch in range(1, request["epochs"] + 1):
        descent = torch.optim.SGD(model.parameters(), lr=0.5 ** max(epoch - 4, 0), fused=True)
        state: State = None
        for inputs, targets in windows(text, 20):
            descent.zero_grad()
            loss, state = model(inputs, targets, state)
            # The recipe sums the loss over time.
            torch.autograd.backward(loss * len(inputs))
            nn.utils.clip_grad_norm_(model.parameters(), 5.0)
            descent.step()
    seconds = now() - start

    total, state = 0.0, None
    with torch.inference_mode():
        for inputs, targets in windows(test, 500):
            loss, state = model(inputs, targets, state)
            total += loss.item() * len(inputs)
    return {"seconds": seconds, "perplexity": math.exp(total / (len(test) - 1))}


def describe(_: Json) -> str:
    place = f"{torch.get_num_threads()} threads" if DEVICE.type == "cpu" else str(DEVICE)
    return f"PyTorch {torch.__version__} on {place}"


def main() -> None:
    answers: list[Callable[[Json], object]] = [
        describe,
        train,
        sample,
        differentiate,
        zaremba,
    ]
    by_name = {answer.__name__: answer for answer in answers}
    for line in sys.stdin:
        request = json.loads(line)
        torch.manual_seed(0)
        print(json.dumps(by_name[request["ask"]](request)), flush=True)


if __name__ == "__main__":
    main()
