"""A visitor's own runs: how far the last press of Run has got, and those that are held."""

from collections.abc import Sequence
from functools import partial

from markupsafe import Markup

from dontguess.runs import Run, run_text
from dontguess.runs.asking import RunJob
from dontguess.runs.board import entries_of
from dontguess.texts import Message, Words

from ..markup import folded, h, html, note, notice
from ..visit import Visit
from ..widgets.basic import download_link
from .scene import Scene

Line = tuple[str, int, int, list[Message]]
"""A model's name, its calls done and wanted, and what there is to say."""


class Status:
    def __init__(self, visit: Visit) -> None:
        self._comparison = visit.state(Scene).comparison
        self._jobs: list[RunJob | Line] = []
        """One that has ended leaves only its line, since its model holds a key."""

    def watch(self, jobs: Sequence[RunJob]) -> None:
        self._jobs = list(jobs)
        for job in jobs:
            if job.task:
                job.task.add_done_callback(partial(self._end, job))

    def _end(self, job: RunJob, _: object) -> None:
        self._comparison.show_one_of(job.runs)
        self._jobs = [_line(job) if each is job else each for each in self._jobs]

    def draw(self, words: Words) -> Markup:
        lines = (_line(each) if isinstance(each, RunJob) else each for each in self._jobs)
        return html(
            h(
                "div",
                h("span", name),
                h("progress", value=done, max=total, aria_label=name),
                h("span", f"{done}/{total}"),
                map(notice, map(words.say, messages)),
                class_="dg-job",
            )
            for name, done, total, messages in lines
        )


def _line(job: RunJob) -> Line:
    ending = Message("compare.run.stopped") if job.stopped else job.error and job.error.message
    said = [message for message in (*job.notes(), job.status, ending) if message]
    return job.model.name.removeprefix("local/"), job.done, job.total, said


def saved_runs(visit: Visit) -> Markup:
    """Each run that would be lost with the visit, to download or remove."""
    words, rows = visit.words, []
    for entry in entries_of(visit.runs.runs, words=words):
        run = entry.run
        link = run_link(visit, f"↓ {entry.name} · {run.header.pack}", run)
        confirm = h("button", words("compare.run.confirm"), data_pick=id(run), class_="dg-button")
        warning = note(words("compare.run.lost", count=len(run.records)))
        asking = folded(words("compare.run.remove"), warning, confirm)
        rows.append(h("div", link, asking, class_="dg-saved"))
    return html(note(words("compare.run.keep")), rows) if rows else html()


def remove_run(visit: Visit, pick: str) -> None:
    """A run is picked by its identity, so that a second click cannot remove its neighbour."""
    going = [run for run in visit.runs.runs if str(id(run)) == pick]
    visit.state(Scene).comparison.remove(going)
    visit.downloads.pop(f"run-{pick}.jsonl", None)


def run_link(visit: Visit, label: str, run: Run) -> Markup:
    return download_link(visit, label, f"run-{id(run)}.jsonl", lambda: run_text(run).encode())
