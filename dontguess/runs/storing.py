"""A run's file while replies arrive: locked, only ever added to, and safe to kill."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path

from ..texts import UserError, printable
from .files import check_size, header_line, intact, parse_run, record_line
from .run import Header, Record, Run


class RunFile:
    """Nothing is written before the first reply, so a run that cannot start leaves no trace."""

    def __init__(self, path: Path, file: FileIO) -> None:
        self.path = path
        self._file = file
        check_size(path.stat().st_size, str(path))
        file.seek(0)
        kept = intact(file.readall())
        self._stored = parse_run(kept, str(path)) if kept.strip() else None
        self._keep: int | None = len(kept) if self._stored else 0
        self._opening = "\n" if self._stored and not kept.endswith(b"\n") else ""

    def resume(self, header: Header) -> Run:
        """The stored run if it is this one, or a new one if the file holds none."""
        if self._stored is None:
            self._opening = header_line(header)
            return Run(header)
        stored = self._stored.header
        field = stored.differs_in(header)
        if field == "pack_fingerprint":
            if stored.pack == header.pack:
                raise UserError("runs.pack_changed", file=self.path, pack=header.pack)
            field = "pack"
        if field:
            theirs, ours = (printable(str(getattr(each, field))) for each in (stored, header))
            raise UserError("runs.another", file=self.path, field=field, theirs=theirs, ours=ours)
        return self._stored

    def append(self, record: Record) -> None:
        with _writing(self.path):
            if self._keep is not None:
                self._file.truncate(self._keep)
            data = (self._opening + record_line(record)).encode()
            self._keep, self._opening = None, ""
            while data:
                data = data[self._file.write(data) :]


@contextmanager
def open_run_file(path: Path) -> Iterator[RunFile]:
    """The system releases the lock however the process ends, so none is ever stale."""
    from filelock import lock_descriptor

    with _writing(path):
        existed = path.exists()
        if existed and not path.is_file():
            raise UserError("runs.not_a_file", file=path)
        file = FileIO(path, "a+")
    with file:
        with _writing(path):
            if not lock_descriptor(file.fileno(), blocking=False):
                raise UserError("runs.in_use", file=path)
            opened = RunFile(path, file)
        try:
            yield opened
        finally:
            with suppress(OSError):
                if not existed and not path.stat().st_size:
                    path.unlink()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError("runs.unwritable", file=path, reason=error.strerror) from None
