"""Each checkpoint is loaded once in a process, however many callers and event loops want it."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import Future
from threading import Lock, Thread

from ...exam import Failure
from ...texts import Message
from ..protocol import ModelError
from .names import Checkpoint
from .runtime import Runtime
from .store import fetch_model, model_folder
from .tokens import open_tokenizer

_POLL_SECONDS = 0.05


class Loading:
    """A load under way or finished. It carries on when a caller stops waiting for it."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        self._steps: list[Message] = []
        self._outcome: Future[Runtime] = Future()
        Thread(target=self._load, name=f"load {checkpoint.name}", daemon=True).start()

    @property
    def failed(self) -> bool:
        return self._outcome.done() and self._outcome.exception() is not None

    async def progress(self) -> AsyncIterator[Message]:
        """The steps from the present one on. Raises if the load fails."""
        seen = len(self._steps) if self._outcome.done() else max(len(self._steps) - 1, 0)
        while not self._outcome.done() or seen < len(self._steps):
            if seen < len(self._steps):
                yield self._steps[seen]
                seen += 1
            else:  # Polled, because the waiters belong to different event loops.
                await asyncio.sleep(_POLL_SECONDS)
        self._outcome.result()

    async def runtime(self) -> Runtime:
        async for _ in self.progress():
            pass
        return self._outcome.result()

    def _load(self) -> None:
        name = self._checkpoint.name
        try:
            folder = fetch_model(self._checkpoint, self._steps.append)
            self._steps.append(Message("embedded.loading", name=name))
            self._outcome.set_result(Runtime(folder, open_tokenizer()))
        except ModelError as error:
            self._outcome.set_exception(error)
        except Exception as error:  # Whatever it is, the waiters must hear of it.
            folder = model_folder(self._checkpoint)
            say = Message("embedded.not_loaded", name=name, folder=folder.name, detail=str(error))
            self._outcome.set_exception(ModelError(Failure.UNREACHABLE, str(error), say=say))


_loads: dict[Checkpoint, Loading] = {}
_lock = Lock()


def load(checkpoint: Checkpoint) -> Loading:
    """Join the checkpoint's load, or start it. One that failed is tried again."""
    with _lock:
        if checkpoint not in _loads or _loads[checkpoint].failed:
            _loads[checkpoint] = Loading(checkpoint)
        return _loads[checkpoint]
