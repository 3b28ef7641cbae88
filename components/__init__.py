"""The page: one folder a tab. Nothing outside it imports Gradio."""

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fastapi import FastAPI

# Gradio reads these on import. Its periodic summary of events costs CPU and is never shown.
os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", "1000000000")


def mount(app: "FastAPI", path: str, *, host: str = "0.0.0.0", **options: Any) -> "FastAPI":
    """Serve the whole app under `path` of a FastAPI app, and return that app.

    `host` is the address that the server listens on: the page is public unless it is loopback.
    `options` go to `gr.mount_gradio_app`.
    """
    from .shell import build

    return build().mount(app, path, host, **options)
