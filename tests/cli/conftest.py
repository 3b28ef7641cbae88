import sys

import pytest

from dontguess.cli import main


@pytest.fixture
def dontguess(monkeypatch, capsys, tmp_path):
    """Runs a command in an empty folder: its exit code, standard output and standard error."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)

    def command(line):
        monkeypatch.setattr(sys, "argv", ["dontguess", *line.split()])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code or 0, *capsys.readouterr()

    return command
