"""The child process that downloads and converts. `store` starts it and reads what it prints.

Being a process, it takes its memory and the hub client's log with it when it ends.
"""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock
from huggingface_hub import (
    constants,
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)
from tqdm import tqdm  # type: ignore[import-untyped]

from .convert import convert
from .names import Checkpoint
from .store import TOKENIZER, UNREACHABLE_STATUS

WEIGHTS = "model.safetensors"


class UnreachableError(Exception):
    """The hub did not serve a file."""


def report(step: str, **values: object) -> None:
    # Raises once the parent has gone, which ends an orphaned download.
    print(json.dumps({"step": step, **values}), flush=True)


def progress_class(size: int) -> Any:
    """A tqdm class that reports and does not draw: the hub client takes no other callback."""
    furthest = 0

    class Progress(tqdm):  # type: ignore[misc]
        def display(self, *_: object, **__: object) -> None:
            nonlocal furthest  # The client may keep two bars, for bytes received and written.
            if size and (percent := min(100, int(100 * self.n / size))) > furthest:
                furthest = percent
                report("downloading", percent=percent, megabytes=round(size / 1e6))

    return Progress


def download(checkpoint: Checkpoint, filename: str) -> Path:
    repository, revision = checkpoint.repository, checkpoint.revision
    if isinstance(cached := try_to_load_from_cache(repository, filename, revision=revision), str):
        return Path(cached)
    try:
        # Asked first because it fails at once with no network, where a download keeps retrying.
        url = hf_hub_url(repository, filename, revision=revision)
        size = get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT).size or 0
    except Exception as error:  # The client's errors share no base class across its versions.
        raise UnreachableError(error) from error
    if filename != WEIGHTS:
        return Path(hf_hub_download(repository, filename, revision=revision))
    report("download", megabytes=round(size / 1e6))
    progress = progress_class(size)
    return Path(hf_hub_download(repository, filename, revision=revision, tqdm_class=progress))


def install(checkpoint: Checkpoint, target: Path, *, weights: bool) -> None:
    """Make the folder `target`, which is never seen half written."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if target.exists():  # Another process made it while this one waited.
            return
        prefix = f"{target.name}.partial-"
        for abandoned in target.parent.glob(f"{prefix}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with TemporaryDirectory(prefix=prefix, dir=target.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            shutil.copyfile(download(checkpoint, TOKENIZER), draft / TOKENIZER)
            if weights:
                download(checkpoint, "config.json")
                source = download(checkpoint, WEIGHTS).parent
                report("converting")
                convert(source, draft)
            draft.rename(target)


if __name__ == "__main__":
    name, commit, folder, part = sys.argv[1:]
    try:
        install(Checkpoint(name, commit), Path(folder), weights=part == "weights")
    except Exception as failure:
        report("failed", detail=str(failure).partition("\n")[0] or type(failure).__name__)
        sys.exit(UNREACHABLE_STATUS if isinstance(failure, UnreachableError) else 1)
