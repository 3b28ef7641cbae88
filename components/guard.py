"""What stands before Gradio, which by itself serves far more than the page needs."""

import re

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dontguess.settings import MAX_REQUEST_BYTES, Settings

_UPLOAD = "/gradio_api/upload"
# Among those left out: files by path or address, the proxy, and deep links, which store keys.
_NEEDED = re.compile(
    r"/gradio_api/(queue/(join|data)|run/predict|cancel|reset|heartbeat/[\w-]+|upload(_progress)?"
    r"|info|app_id|startup-events)/?"
)
# Gradio's page evaluates scripts inline, so this holds back only what would come from outside.
# It names no frame ancestors, because a Space is shown in a frame of another site.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'self'"


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings, *, self_contained: bool) -> None:
        self._app = app
        self._upload_bytes = (settings.limits.megabytes + 1) * 2**20
        self._headers = {"Referrer-Policy": "same-origin", "X-Content-Type-Options": "nosniff"}
        if self_contained:
            self._headers["Content-Security-Policy"] = _POLICY

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        path = scope["path"].removeprefix(scope.get("root_path", ""))
        closed = "/gradio_api" in path and not _NEEDED.fullmatch(path)
        if closed or "deep_link" in Request(scope).query_params:
            return await Response(status_code=403)(scope, receive, send)
        room = self._upload_bytes if path == _UPLOAD else MAX_REQUEST_BYTES

        async def counted() -> Message:
            nonlocal room
            message = await receive()
            if (room := room - len(message.get("body", b""))) < 0:
                raise HTTPException(413)
            return message

        async def labelled(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in self._headers.items():
                    headers.setdefault(name, value)
            await send(message)

        return await self._app(scope, counted, labelled)
