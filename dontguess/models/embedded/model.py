"""An embedded model behind the `ChatModel` protocol."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from threading import Event
from typing import TypeVar

from ...exam import LETTERS, Failure, Instructions, Query, Reply
from ...texts import Message, UserError
from ..protocol import ChatModel, ModelError, Turn
from .loading import load
from .names import CHECKPOINTS, DIRECT, EMBEDDED, resolve
from .recipe import combine, steps
from .runtime import POOL, Runtime
from .tokens import refuse_oversized

T = TypeVar("T")


@dataclass(frozen=True)
class Embedded:
    name: str
    server = ""
    hears_rule = False
    converses = False

    @property
    def revision(self) -> str:
        return CHECKPOINTS[self.name].revision

    async def prepare(self) -> AsyncIterator[Message]:
        async for step in load(CHECKPOINTS[self.name]).progress():
            yield step

    async def answer(self, query: Query, instructions: Instructions) -> Reply:
        refuse_oversized(query.passage, query.question, *query.options)
        runtime = await load(CHECKPOINTS[self.name]).runtime()
        plan = steps(query, direct=self.name.endswith(DIRECT))
        prompts = await _tokenize(runtime, *(step.prompt for step in plan))
        # Each step is a job of its own, so that a lone question uses two cores.
        results = await asyncio.gather(
            *(
                _compute(_timed, runtime.weigh, prompt, step.words)
                for prompt, step in zip(prompts, plan, strict=True)
            )
        )
        shares = tuple(round(p, 4) for p in combine(query, [weights for weights, _ in results]))
        return Reply(
            text=LETTERS[shares.index(max(shares))],
            probabilities=shares,
            tokens_in=sum(map(len, prompts)),
            tokens_out=len(prompts),
            cost=0.0,
            seconds=round(sum(seconds for _, seconds in results), 3),
        )

    async def chat(self, turns: Sequence[Turn], *, sample: bool = False) -> AsyncIterator[str]:
        system = [turn.text for turn in turns if turn.role == "system"]
        texts = system + [turn.text for turn in turns if turn.role == "user"][-1:]
        refuse_oversized(*texts)
        runtime = await load(CHECKPOINTS[self.name]).runtime()
        (prompt,) = await _tokenize(runtime, "\n\n".join(texts))

        loop = asyncio.get_running_loop()
        arrivals: asyncio.Queue[int | None] = asyncio.Queue()
        abandoned = Event()

        def emit(token: int) -> bool:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(arrivals.put_nowait, token)
            return abandoned.is_set() or loop.is_closed()

        job = _compute(lambda: runtime.write(prompt, emit, sample=sample))
        job.add_done_callback(lambda _: arrivals.put_nowait(None))
        tokens: list[int] = []
        said = ""
        try:
            while (token := await arrivals.get()) is not None:
                tokens.append(token)
                # Decoded from the start, because a piece alone loses its leading space.
                if piece := runtime.tokenizer.text(tokens).strip()[len(said) :]:
                    said += piece
                    yield piece
            await job
        finally:
            abandoned.set()
            job.cancel()
        if not said:
            raise ModelError(Failure.EMPTY)


def open_embedded(name: str, language: str) -> ChatModel:
    """The embedded model of that name. Nothing is loaded yet."""
    if (full_name := resolve(name, language)) not in EMBEDDED:
        raise UserError("models.unknown", name=name, known=", ".join(("local", *EMBEDDED)))
    return Embedded(full_name)


async def _tokenize(runtime: Runtime, *texts: str) -> list[list[str]]:
    # Outside the pool, so that a prompt that is too long is refused without queueing.
    return await asyncio.to_thread(lambda: [runtime.tokenizer.prompt(text) for text in texts])


def _compute(work: Callable[..., T], *arguments: object) -> asyncio.Future[T]:
    return asyncio.get_running_loop().run_in_executor(POOL, work, *arguments)


def _timed(work: Callable[..., T], *arguments: object) -> tuple[T, float]:
    started = time.perf_counter()
    return work(*arguments), time.perf_counter() - started
