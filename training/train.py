"""Trains the reader, or from it the checker, on rendered lines. Run it again to resume."""

import argparse
import copy
import time
from pathlib import Path

import muon
import numpy as np
import torch
from alphabet import MODEL
from batches import Batch, batch, loss, mistakes
from checker import CheckerSamples
from network import Network
from samples import Samples
from torch.utils.data import DataLoader, Dataset

SEED = 20
# The share of the full learning rate at some steps, with straight lines between them.
SCHEDULE = {0: 0.01, 100: 0.8, 6_000: 0.7, 20_000: 0.004}
CHECKER_SCHEDULE = {0: 0.01, 100: 0.5, 1_500: 0.45, 8_000: 0.003}
CHECKPOINT = 250
MUON_RATE, ADAM_RATE = 0.007, 2e-3


class Batches(Dataset[Batch]):
    """Each step has its own seed, so that a run can resume."""

    def __init__(self, samples: Samples, seed: int) -> None:
        self.samples, self.seed = samples, seed

    def __getitem__(self, step: int) -> Batch:
        self.samples.random.seed(self.seed * 10**6 + step)
        return batch(self.samples)


def train(root: Path, work: Path, is_checker: bool, is_fresh: bool) -> None:
    name, kind, schedule, seed = (
        ("checker", CheckerSamples, CHECKER_SCHEDULE, SEED + 1) if is_checker else ("weights", Samples, SCHEDULE, SEED)
    )
    steps, batches = max(schedule), Batches(kind(root, "train", seed), seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(SEED)
    network = Network().to(memory_format=torch.channels_last)
    if not is_fresh:
        network.resume(MODEL / "weights.f16", batches[0].strip, batches[0].inside)
    average = copy.deepcopy(network).eval()
    hidden = [each[0].weight for each in (*network.stem[1:], *network.blocks)]
    momenta = [torch.zeros_like(weight) for weight in hidden]
    others = [each for each in network.parameters() if not any(each is weight for weight in hidden)]
    adam = torch.optim.AdamW(others, ADAM_RATE, (0.9, 0.98), weight_decay=0.01, fused=True)
    saved, done = work / f"{name}.pt", 0
    if saved.exists():
        done, momenta, *states = torch.load(saved)
        for part, state in zip((network, average, adam), states, strict=True):
            part.load_state_dict(state)
    held_out = kind(root, "test", SEED)
    tests, losses = [batch(held_out) for _ in range(20)], []
    drawn = DataLoader(batches, batch_size=None, sampler=range(done, steps), num_workers=1, prefetch_factor=8)
    for step, lines in enumerate(drawn, done):
        rate = float(np.interp(step, list(schedule), list(schedule.values())))
        network.zero_grad()
        with torch.autocast("cpu", enabled=torch.ops.mkldnn._is_mkldnn_bf16_supported()):
            scores = network(lines.strip, lines.inside)
        error = loss(scores.float(), lines)
        error.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        adam.param_groups[0]["lr"] = ADAM_RATE * rate
        adam.step()
        muon.step(hidden, momenta, MUON_RATE * rate)
        losses.append(error.item())
        if step % 5 == 0:
            for mean, latest in zip(average.state_dict().values(), network.state_dict().values(), strict=True):
                if mean.is_floating_point():
                    mean.lerp_(latest, max(0.02, 30 / (step + 30)))
        if (step + 1) % CHECKPOINT == 0 or step + 1 == steps:
            states = [part.state_dict() for part in (network, average, adam)]
            torch.save([step + 1, momenta, *states], work / "checkpoint.new")
            (work / "checkpoint.new").replace(saved)
            average.export(work / f"{name}.f16")
            exact = 1 - len(mistakes(average, tests)) / sum(len(each.labels) for each in tests)
            report = f"loss {np.mean(losses):.4f}, held-out fonts {exact:.1%}, {time.process_time():.0f} CPU s"
            print(f"{time.strftime('%X')} step {step + 1}: {report}", flush=True)
            losses.clear()


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("work", type=Path, help="holds the unpacked packages in root/, and receives the results")
    options.add_argument("--checker", action="store_true", help="train the checker")
    options.add_argument("--fresh", action="store_true", help="start from random weights, not from the embedded reader")
    arguments = options.parse_args()
    train(arguments.work / "root", arguments.work, arguments.checker, arguments.fresh)
