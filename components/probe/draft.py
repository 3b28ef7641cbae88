"""Drafting a pack from the user's text, editing it and taking it away."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial
from typing import Literal

import gradio as gr
from markupsafe import Markup

from dontguess.authoring.drafting import DEFAULT_PAIRS, Drafting, plan_drafting
from dontguess.authoring.editing import EDITABLE, from_table, to_table
from dontguess.exam import in_pairs
from dontguess.packs import Pack
from dontguess.packs.export import pack_bytes
from dontguess.settings import MAX_DRAFTED_PAIRS
from dontguess.texts import UserError

from ..markup import badge, folded, h, html, note
from ..visit import View
from ..widgets.basic import panel
from ..widgets.marks import passage_with_evidence
from .bench import Bench, progress, repainting
from .source import Source

# Buttons and not links, so that an edit made a moment ago is sent with the click.
_GO = """(to) => {
  const link = Object.assign(document.createElement("a"), { href: to, download: "" });
  if (to.startsWith("visit/")) link.click();
  else if (to) dgOpenTab(to);
  // Compare keeps its form for a new run folded, and may not be built yet.
  const unfold = () => {
    const fold = document.querySelector("#dg-run > button");
    if (!fold) return setTimeout(unfold, 200);
    if (!fold.classList.contains("open")) fold.click();
    dgShow("#dg-run");
  };
  if (to === "compare") unfold();
  return "";
}"""


class Draft:
    def __init__(self, bench: Bench, source: Source) -> None:
        self._bench, self._source, self._visit = bench, source, bench.visit
        self._job: Drafting | None = None
        """The job whose drafts are in the table."""
        self._saved: Pack | None = None
        visit, words = bench.visit, bench.visit.words

        with gr.Row(elem_classes="probe-form"):
            pairs = gr.Slider(
                1,
                MAX_DRAFTED_PAIRS,
                DEFAULT_PAIRS,
                step=1,
                label=words("probe.draft.pairs"),
                min_width=180,
                interactive=True,
            )
            start = gr.Button(words("probe.draft.start"), variant="primary", scale=0, min_width=110)
        self._report = panel(elem_id="probe-report")
        with gr.Column(visible=False) as self._editor:
            self._passages = panel()
            self._table = gr.Dataframe(
                headers=["#", *(words(f"probe.draft.column.{name}") for name in EDITABLE)],
                label=words("probe.draft.table"),
                show_label=False,
                type="array",
                datatype="str",
                static_columns=[0],
                column_widths=["60px", "230px", "160px", "160px", "160px", "364px"],
                wrap=True,
                buttons=[],
                interactive=True,
                elem_id="probe-drafts",
            )
            with gr.Row():
                exits = {
                    name: gr.Button(words(f"probe.draft.exit.{name}"), min_width=140)
                    for name in ("walkthrough", "compare", "csv", "xlsx")
                }
        self._to = gr.Textbox(visible="hidden")

        outputs = [self._report, self._editor, self._passages, self._table]
        visit.on(start.click, self._draft, [source.box, bench.models, pairs], outputs)
        for name, button in exits.items():
            left = visit.on(button.click, partial(self._leave, name), [self._table], [self._to])
            left.then(None, [self._to], [self._to], js=_GO, api_visibility="private")

    async def _draft(self, typed: str, names: object, pairs: object) -> AsyncIterator[View]:
        if not isinstance(pairs, int | float) or not 1 <= pairs <= MAX_DRAFTED_PAIRS:
            raise UserError("app.not_offered")
        text, models = self._source.text(typed), self._bench.open(names)
        language = self._visit.words.language
        job = await asyncio.to_thread(plan_drafting, models, text, int(pairs), language)
        async for view in repainting([job], lambda: {self._report: self._account(job)}):
            yield view
        if job.rows:  # Otherwise the earlier drafts and their edits stay.
            self._job = job
            yield {
                self._editor: gr.update(visible=True),
                self._passages: self._sources(job.pack("")),
                self._table: to_table(job.rows),
            }

    def _account(self, job: Drafting) -> Markup:
        words = self._visit.words
        if not job.finished:
            return note(words.say(job.progress()))
        kept, *details = map(words.say, job.report())
        return html(
            progress(words, job),
            [h("p", h("b", kept)), h("ul", (h("li", line) for line in details))]
            if job.results
            else None,
        )

    def _sources(self, pack: Pack) -> Markup:
        words = self._visit.words
        passages = (
            h("p", h("b", pair[0].pair), " ", passage_with_evidence(pair))
            for pair in in_pairs(pack.items)
        )
        return html(
            note(badge(words("probe.draft.badge")), " ", pack.card),
            note(words("probe.draft.how")),
            folded(words("probe.draft.passages"), passages),
        )

    def _leave(self, name: str, table: list[list[object]]) -> View:
        pack = self._save(table)
        if name in ("walkthrough", "compare"):
            return {self._to: name}
        kind: Literal["csv", "xlsx"] = "csv" if name == "csv" else "xlsx"
        return {self._to: self._visit.offer(f"draft.{kind}", lambda: pack_bytes(pack, kind))}

    def _save(self, table: list[list[object]]) -> Pack:
        """The table as one of the visitor's packs. Each edit gets a new name, so runs stay true."""
        if not self._job:
            raise UserError("app.not_offered")
        packs, rows = self._visit.packs, from_table(self._job.rows, table)
        if not self._saved or [item.row for item in self._saved.items] != rows:
            name = next(
                name for n in range(1, len(packs) + 2) if (name := f"draft-{n}") not in packs
            )
            self._saved = self._job.pack(name, rows)
        # Put in last and as a new object, which is what makes the other tabs choose it.
        packs.pop(self._saved.name, None)
        packs[self._saved.name] = replace(self._saved)
        return self._saved
