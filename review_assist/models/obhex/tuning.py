"""Fine-tuning level 1 as the paper does: the whole encoder, on chunks that carry their document's label."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from torch import nn

from review_assist.arrays import Booleans
from review_assist.errors import CancelledError, ReviewAssistError
from review_assist.models.obhex.chunks import Piece
from review_assist.models.obhex.device import best_device, within_memory
from review_assist.models.obhex.encoder import CACHE_NAME, Encoder, pool
from review_assist.models.obhex.files import digest, staged
from review_assist.models.obhex.heads import ChunkHead, balance
from review_assist.progress import Progress

_MOST_PARAMETERS = 250_000_000  # two bytes each, in one field, and PostgreSQL cannot send one over 512 MB
_SECONDS_BETWEEN_CHECKPOINTS = 60
_CHECKPOINTS_KEPT = 2
_WARM_UP = 0.1


def fine_tune(
    encoder: Encoder, pieces: Sequence[Piece], labels: Booleans, cache: Path | None, progress: Progress
) -> tuple[bytes, ChunkHead]:
    """The encoder's new weights, as safetensors, and its head. A run that was stopped carries on."""
    with within_memory(), torch.random.fork_rng():
        run = _Run(encoder, pieces, labels)
        checkpoint = cache and cache / CACHE_NAME / f"{run.identity()}.safetensors"
        if checkpoint:
            run.resume(checkpoint)
        saved = time.monotonic()
        while run.done < len(run.batches):
            try:
                progress("Fine-tuning the encoder", run.done, len(run.batches))
            except CancelledError:
                run.save(checkpoint)
                raise
            run.step()
            if run.done == len(run.batches) or time.monotonic() - saved > _SECONDS_BETWEEN_CHECKPOINTS:
                run.save(checkpoint)
                saved = time.monotonic()
    weights = {
        name: (each.half() if each.is_floating_point() else each).cpu().contiguous()
        for name, each in encoder.network.state_dict().items()
    }
    head = ChunkHead(run.head.weight.detach().cpu().double().numpy()[0], run.head.bias.item())
    return safetensors.torch.save(weights), head


class _Run:
    def __init__(self, encoder: Encoder, pieces: Sequence[Piece], labels: Booleans) -> None:
        settings = encoder.settings
        if encoder.network.num_parameters() > _MOST_PARAMETERS:
            raise ReviewAssistError(
                f"{settings.encoder} is too large to fine-tune and keep in a matter; set fine_tune to no, "
                f"or choose an encoder of under {_MOST_PARAMETERS // 10**6} million parameters."
            )
        self._encoder, self._pieces, self._labels = encoder, pieces, labels
        self._targets, self._weights = torch.from_numpy(labels).float(), balance(labels)
        torch.manual_seed(settings.seed)
        self.head = nn.Linear(encoder.network.config.hidden_size, 1).to(best_device())
        self._model = nn.ModuleList([encoder.network, self.head]).train()
        self._optimiser = torch.optim.AdamW(self._model.parameters(), lr=settings.tuning_rate)
        epochs = (torch.randperm(len(pieces)) for _ in range(settings.tuning_epochs))
        self.batches = [rows for order in epochs for rows in order.split(settings.batch_chunks)]  # type: ignore[no-untyped-call]
        self.done = 0

    def identity(self) -> str:
        settings = self._encoder.settings
        plan = settings.tuning_epochs, settings.tuning_rate, settings.batch_chunks, settings.seed
        chunks = (piece.tokens.tobytes() for piece in self._pieces)
        return digest(self._encoder.identity.encode(), repr(plan).encode(), self._labels.tobytes(), *chunks)

    def step(self) -> None:
        settings, rows = self._encoder.settings, self.batches[self.done]
        torch.manual_seed(settings.seed + self.done)  # so that a resumed run drops out the same units
        share = (self.done + 0.5) / len(self.batches)
        ramp = min(share / _WARM_UP, (1 - share) / (1 - _WARM_UP))
        self._optimiser.param_groups[0]["lr"] = settings.tuning_rate * ramp
        logits = self.head(pool(*self._encoder.read([self._pieces[row] for row in rows])))[:, 0].cpu()
        error = nn.functional.binary_cross_entropy_with_logits(
            logits, self._targets[rows], self._weights[rows]
        )
        if not np.isfinite(error.item()):
            raise ReviewAssistError("Fine-tuning ran away to numbers that are too large; lower tuning_rate.")
        torch.autograd.backward(error)
        nn.utils.clip_grad_norm_(self._model.parameters(), 1.0)
        self._optimiser.step()
        self._optimiser.zero_grad()
        self.done += 1

    def save(self, checkpoint: Path | None) -> None:
        if not checkpoint:
            return
        tensors = {f"model/{name}": each for name, each in self._model.state_dict().items()}
        if self.done < len(self.batches):
            for number, moments in self._optimiser.state_dict()["state"].items():
                tensors |= {f"{number}/{name}": each for name, each in moments.items()}
        tensors["run/done"] = torch.tensor(self.done)
        with staged(checkpoint) as file:
            file.write_bytes(safetensors.torch.save({k: v.cpu().contiguous() for k, v in tensors.items()}))
        by_age = sorted(checkpoint.parent.glob("*.safetensors"), key=lambda each: each.stat().st_mtime_ns)
        for old in by_age[:-_CHECKPOINTS_KEPT]:
            old.unlink(missing_ok=True)

    def resume(self, checkpoint: Path) -> None:
        parts: dict[str, dict[str, torch.Tensor]] = {}
        with suppress(OSError, safetensors.SafetensorError):  # without a sound one, start afresh
            for key, tensor in safetensors.torch.load(checkpoint.read_bytes()).items():
                part, _, name = key.partition("/")
                parts.setdefault(part, {})[name] = tensor
        if parts:
            self.done = int(parts.pop("run")["done"])
            self._model.load_state_dict(parts.pop("model"))
            moments = {int(number): each for number, each in parts.items()}
            self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})
