"""Loaded weights, and the threads that compute with them."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from .tokens import Tokenizer

MAX_REPLY_TOKENS = 96

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
WORKERS = min(_CORES, 4)
POOL = ThreadPoolExecutor(WORKERS, thread_name_prefix="embedded")
"""One queue for every model, visitor and event loop. A cancelled call is dropped from it."""


class Runtime:
    """One checkpoint in memory. Its methods block, and may be called from several threads.

    Prompts are never batched, so a reply cannot depend on what else was being asked.
    """

    def __init__(self, folder: Path, tokenizer: Tokenizer) -> None:
        import ctranslate2

        self.tokenizer = tokenizer
        self._translator = ctranslate2.Translator(
            str(folder), compute_type="int8", inter_threads=WORKERS, intra_threads=1
        )

    def weigh(self, prompt: list[str], words: Sequence[str]) -> list[float]:
        """The probability that the reply starts with each of `words`, given that one starts it."""
        result = self._decode(prompt, max_decoding_length=1, return_logits_vocab=True)
        ids = [self.tokenizer.first_id(word) for word in words]
        logits = np.asarray(result.logits[0][0]).ravel()[ids].astype(float)
        odds = np.exp(logits - logits.max())
        return [float(share) for share in odds / odds.sum()]

    def write(self, prompt: list[str], emit: Callable[[int], bool], *, sample: bool) -> None:
        """Pass each token of a reply to `emit`, until the reply ends or `emit` returns True."""
        self._decode(
            prompt,
            max_decoding_length=MAX_REPLY_TOKENS,
            sampling_topk=0 if sample else 1,  # 0 is the whole vocabulary.
            callback=lambda step: emit(step.token_id),
        )

    def _decode(self, prompt: list[str], **options: object) -> Any:
        # By default CTranslate2 cuts its input at 1,024 tokens without a word.
        batch = self._translator.translate_batch
        return batch([prompt], beam_size=1, max_input_length=0, **options)[0]
