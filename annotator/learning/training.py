"""Trains a LoRA adapter and a token-classification head. The only module that needs PyTorch."""

import hashlib
import math
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForTokenClassification, get_linear_schedule_with_warmup

from annotator.learning.pieces import PieceCutter, Window, batches, padded
from annotator.learning.recipe import LABELS, Recipe
from annotator.learning.vuamc import Sentence
from annotator.progress import Progress

CHECKPOINT_STEPS = 50
NO_LABEL = -100  # PyTorch's ignore_index


def train_adapter(
    sentences: Sequence[Sentence],
    recipe: Recipe,
    encoder: Path,
    checkpoints: Path,
    progress: Progress,
) -> dict[str, NDArray[np.float16]]:
    """The trained weights. A run that was stopped goes on from its last checkpoint."""
    torch.manual_seed(recipe.seed)
    model = _adapted_encoder(encoder, recipe)
    trained = {name: p for name, p in model.named_parameters() if p.requires_grad}
    plan = _plan(PieceCutter(encoder).windows([s.words for s in sentences]), recipe)
    optimizer = torch.optim.AdamW(trained.values(), lr=recipe.rate)
    schedule = get_linear_schedule_with_warmup(optimizer, len(plan) // 16, len(plan))
    weights = torch.tensor([1.0 if label == "none" else recipe.marked_weight for label in LABELS])

    run = hashlib.sha256(repr((recipe, sentences)).encode()).hexdigest()[:16]
    checkpoint = checkpoints / f"{run}.pt"
    if checkpoint.exists():
        state = torch.load(checkpoint)
        model.load_state_dict(state["weights"], strict=False)
        optimizer.load_state_dict(state["optimizer"])
        schedule.load_state_dict(state["schedule"])
        torch.set_rng_state(state["random"])

    # Half-width arithmetic is far quicker where the CPU has it, and far slower where it has not.
    has_bf16 = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))
    model.train()
    for step in range(schedule.last_epoch, len(plan)):
        pieces, lengths = map(torch.from_numpy, padded(plan[step], model.config.pad_token_id))
        mask = torch.arange(pieces.shape[1]) < lengths[:, None]
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bf16):
            logits = model(input_ids=pieces, attention_mask=mask).logits.float()
        targets = _targets(plan[step], sentences, pieces.shape[1])
        loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), targets.flatten(), weights)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if (step + 1) % CHECKPOINT_STEPS == 0 or step + 1 == len(plan):
            state = {
                "weights": trained,
                "optimizer": optimizer.state_dict(),
                "schedule": schedule.state_dict(),
                "random": torch.get_rng_state(),
            }
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
        progress(step + 1, len(plan))
    return _exported(trained, recipe)


def _adapted_encoder(encoder: Path, recipe: Recipe) -> Any:
    model = AutoModelForTokenClassification.from_pretrained(encoder, num_labels=len(LABELS))
    lora = LoraConfig(
        task_type="TOKEN_CLS",
        r=recipe.rank,
        lora_alpha=recipe.alpha,
        target_modules=["query", "key", "value", "dense"],
    )
    return get_peft_model(model, lora)


def _plan(windows: list[Window], recipe: Recipe) -> list[list[Window]]:
    shuffler = random.Random(recipe.seed)
    plan = []
    for _ in range(recipe.epochs):
        shuffler.shuffle(windows)
        epoch = list(batches(windows, recipe.batch_pieces))
        plan += shuffler.sample(epoch, len(epoch))
    return plan


def _targets(batch: list[Window], sentences: Sequence[Sentence], width: int) -> torch.Tensor:
    """Each word's label, on its first piece."""
    targets = np.full((len(batch), width), NO_LABEL)
    for row, window in zip(targets, batch, strict=True):
        labels = (sentences[window.sentence].labels or [])[window.first_word :]
        row[window.word_starts] = [LABELS.index(x) for x in labels[: len(window.word_starts)]]
    return torch.from_numpy(targets)


def _exported(trained: dict[str, Any], recipe: Recipe) -> dict[str, NDArray[np.float16]]:
    """The weights under the encoder's own layer names, without PEFT's wrappers."""
    exported = {}
    for name, parameter in trained.items():
        plain = name.removeprefix("base_model.model.").replace(".modules_to_save", "")
        exported[plain.replace(".default", "")] = parameter.detach().numpy().copy()
    # The loss's class weights multiply the odds; taking them out again gives true probabilities.
    exported["classifier.bias"][1:] -= math.log(recipe.marked_weight)
    return {name: array.astype(np.float16) for name, array in exported.items()}
