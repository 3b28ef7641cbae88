"""What a script calls. The commands call the same."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .exam import DEFAULT_THRESHOLD, Instructions, Prompt, Style
from .models import Connection, Model, open_model
from .models.function import Function, is_function, open_function
from .models.sampling import checked_settings
from .packs import Pack, open_pack
from .runs import Header, Run, RunJob, read_run
from .runs.board import Board, entries_of
from .runs.plan import check_askable, swept
from .runs.recordings import with_words
from .runs.run import checked_threshold
from .runs.storing import open_run_file
from .runs.terminal import finish, tell
from .settings import DEFAULT_CONCURRENCY, MAX_CONCURRENCY, MAX_REPEATS, MAX_TIMEOUT
from .texts import Message, UserError

if TYPE_CHECKING:
    import pandas as pd

File = str | os.PathLike[str]


class UnfinishedError(UserError):
    """A fault, such as a spent quota, that ended a run. `runs` holds the replies before it."""

    def __init__(self, cause: UserError, runs: list[Run]) -> None:
        super().__init__(cause.message.key, **cause.message.values)
        self.runs = runs


def run(
    model: str | Function,
    pack: File | Pack = "core",
    *,
    t: float = DEFAULT_THRESHOLD,
    style: str | None = None,
    prompt: str = "told",
    confidence: str = "stated",
    options: Mapping[str, Any] | None = None,
    api_base: str | None = None,
    concurrency: int = DEFAULT_CONCURRENCY,
    timeout: float = Connection.timeout,
    limit: int | None = None,
    repeats: int = 1,
    sweep: bool = False,
    out: File | None = None,
) -> Any:
    """Ask a model a pack, and return the `Run`; with `sweep`, a list of them, one for each t.

    The model is a name, or a function of a question and perhaps a passage, plain or async, that
    returns its reply or (reply, confidence). With `out`, each reply is stored as it arrives, and
    the same call resumes the run.
    """
    _check_count(concurrency, "concurrency", MAX_CONCURRENCY)
    _check_count(repeats, "repeats", MAX_REPEATS)
    if limit is not None:
        _check_count(limit, "limit", None)
    if not 0 < timeout <= MAX_TIMEOUT:
        raise UserError("runs.bad_timeout", limit=MAX_TIMEOUT)
    if sweep and prompt == Prompt.PLAIN:
        raise UserError("runs.sweep_plain")
    pack = pack if isinstance(pack, Pack) else open_pack(os.fspath(pack))
    own = is_function(model)
    if own and (options or api_base or confidence == "measured"):
        raise UserError("function.no_settings")
    instructions = Instructions(
        Prompt(_one_of(Prompt, prompt, "prompt")),
        checked_threshold(t),
        Style(_one_of(Style, style or (Style.OPEN if own else pack.default_style), "style")),
        measured=_one_of(("stated", "measured"), confidence, "confidence") == "measured",
        settings=checked_settings(options or {}),
    )
    pack = pack.in_style(instructions.style)
    opened = _open(model, Connection(api_base=api_base, timeout=timeout), pack.language)
    check_askable(opened, pack, instructions)
    ways = swept(instructions, sweep=sweep, hears_rule=opened.hears_rule)
    headers = [Header.of(opened, pack, way) for way in ways]
    with ExitStack() as files:  # Every file is checked before the first call is paid for.
        runs = _resumed(headers, Path(out), files) if out else list(map(Run, headers))
        job = RunJob(opened, runs, pack.items[:limit], repeats, concurrency)
        tell(*pack.warnings, *job.notes())
        if own and job.done:
            tell(Message("function.kept", count=job.done, file=out))
        try:
            finish(job)
        except KeyboardInterrupt:
            tell(Message("runs.stopped" if out else "runs.stopped_unsaved", count=job.done))
            raise
        finally:
            for each in runs:
                each.on_add = None
    if job.error:
        raise UnfinishedError(job.error, [each for each in runs if each.calls])
    if own and (faults := [r.reply.detail for r in runs[0].records.values() if r.reply.detail]):
        tell(Message("function.failed", count=len(faults), detail=faults[0]))
    return runs if sweep else runs[0]


def _open(model: str | Function, connection: Connection, language: str) -> Model:
    if isinstance(model, str) and not is_function(model):
        return open_model(model, connection, language=language)
    return open_function(model, connection.timeout)


def _resumed(headers: Sequence[Header], out: Path, files: ExitStack) -> list[Run]:
    paths = [out.parent / f"{out.stem}.t{header.t:g}{out.suffix}" for header in headers]
    named = zip(paths if len(headers) > 1 else [out], headers, strict=True)
    return [files.enter_context(open_run_file(path)).resume(header) for path, header in named]


def _one_of(known: Iterable[str], value: str, name: str) -> str:
    if value not in list(known):
        raise UserError("runs.bad_choice", name=name, known=", ".join(known))
    return value


def _check_count(value: object, name: str, most: int | None) -> None:
    if not isinstance(value, Integral) or not 1 <= int(value) <= (most or int(value)):
        raise UserError("runs.bad_count" if most else "runs.not_positive", name=name, most=most)


def load(path: File, scorer: str | None = None) -> Run:
    """A run, a table of answers, an Inspect AI log or lm-evaluation-harness's samples.

    `scorer` chooses among a file's several grades. A recording of open answers takes its questions
    from its pack.
    """
    return with_words(read_run(Path(path), scorer=scorer), os.fspath(path))


def compare(runs: Iterable[Run], t: float | None = None, withhold: bool = False) -> "pd.DataFrame":
    """The leaderboard, best first. Each pack is ranked apart, and so is each t if none is given."""
    import pandas as pd

    return pd.DataFrame([row for board, at in boards(runs, t, withhold) for row in board.rows(at)])


def boards(runs: Iterable[Run], t: float | None, withhold: bool) -> list[tuple[Board, float]]:
    """A board for each pack and threshold, with that threshold."""
    given = None if t is None else checked_threshold(t)
    groups: dict[tuple[str, float], list[Run]] = {}
    for each in runs:
        threshold = each.header.t if given is None else given
        groups.setdefault((each.header.pack_fingerprint, threshold), []).append(each)
    return [(Board(entries_of(group, withhold=withhold)), at) for (_, at), group in groups.items()]
