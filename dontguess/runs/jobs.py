"""A model at work on a probe, watched from outside while it works."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from ..exam import Failure
from ..models import ChatModel, ModelError
from ..texts import Message, UserError

T = TypeVar("T")
_TICK_SECONDS = 0.3


@dataclass(eq=False)
class Job(ABC):
    """One model's task. Its fields fill in as replies arrive, and outlast a failure."""

    model: ChatModel
    status: Message | None = field(default=None, init=False)
    """A slow first step, such as a download, while that lasts."""
    error: UserError | None = field(default=None, init=False)
    done: bool = field(default=False, init=False)

    @abstractmethod
    async def work(self) -> None: ...

    async def run(self) -> None:
        try:
            async for step in self.model.prepare():
                self.status = step
            self.status = None
            await self.work()
        except UserError as error:
            self.error = error
        except BaseException:  # Cancelled, most likely: half a reply must not pass for a whole one.
            self.error = ModelError(Failure.FAILED)
            raise
        finally:
            self.status, self.done = None, True


async def watch(jobs: Iterable[Job]) -> AsyncGenerator[None]:
    """Run the jobs side by side, pausing now and then and at the end. Closing it cancels them."""
    tasks = [asyncio.create_task(job.run()) for job in jobs]
    try:
        yield
        running = set(tasks)
        while running:
            _, running = await asyncio.wait(running, timeout=_TICK_SECONDS)
            yield
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


async def for_each(items: Iterable[T], do: Callable[[T], Awaitable[None]], at_once: int) -> None:
    """A few at a time. The first error cancels the rest."""
    waiting = iter(items)

    async def worker() -> None:
        for item in waiting:
            await do(item)

    workers = [asyncio.create_task(worker()) for _ in range(at_once)]
    try:
        await asyncio.gather(*workers)
    finally:
        for task in workers:
            task.cancel()
