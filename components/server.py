"""The server: Gradio's, with this app's routes and limits."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import gradio as gr
from starlette.middleware import Middleware

from dontguess.settings import Settings
from dontguess.texts import Words

from .assets import asset_route
from .classroom.routes import classroom_routes
from .guard import Guard, names_foreign_file
from .theme import theme
from .visits import Visits

_HERE = Path(__file__).parent


class App(gr.Blocks):
    """Blocks that learn at launch, however they are launched, whether strangers can reach them."""

    def __init__(self) -> None:
        super().__init__(title="dontguess", analytics_enabled=False, delete_cache=(300, 300))
        self.space_id = None  # Or Gradio's page fetches fonts and the Space's details from outside.
        self.settings = Settings(public=True)
        self.visits = Visits(self._forget_session)

    def _forget_session(self, session: str) -> None:
        with self.state_holder.lock:
            self.state_holder.session_data.pop(session, None)
            self.state_holder.time_last_used.pop(session, None)

    async def preprocess_data(
        self, block_fn: Any, inputs: list[Any], *rest: Any, **named: Any
    ) -> Any:
        if names_foreign_file(inputs):
            raise gr.Error(Words()("app.not_offered"), print_exception=False)
        return await super().preprocess_data(block_fn, inputs, *rest, **named)

    @asynccontextmanager
    async def _lifespan(self, _: object) -> AsyncIterator[None]:
        sweeper = asyncio.create_task(self.visits.sweep())
        yield
        sweeper.cancel()

    def launch(self, **given: Any) -> Any:  # type: ignore[override]
        host = given.get("server_name") or os.environ.get("GRADIO_SERVER_NAME", "127.0.0.1")
        shared = given.get("share") or os.environ.get("GRADIO_SHARE", "").lower() == "true"
        self.settings = Settings.for_host("0.0.0.0" if shared else host)
        self.queue(default_concurrency_limit=None, status_update_rate=5, api_open=False)
        routes = [asset_route(), *self.visits.routes(), *classroom_routes(self.settings)]
        # A shared link's page is served from Gradio's own site.
        guard = Middleware(Guard, self.settings, self_contained=not shared)
        options: dict[str, Any] = {
            "theme": theme(),
            "css_paths": [_HERE / "page.css", *sorted(_HERE.glob("*/tab.css"))],
            "head": f"<script>{(_HERE / 'page.js').read_text(encoding='utf-8')}</script>",
            "footer_links": [],
            "max_threads": 256,
            "max_file_size": f"{self.settings.limits.megabytes}mb",
            "run_history": False,
            "ssr_mode": False,
            "mcp_server": False,
            "enable_monitoring": False,
            "app_kwargs": {"routes": routes, "middleware": [guard], "lifespan": self._lifespan},
        }
        return super().launch(**options | given)
