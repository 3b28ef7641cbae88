"""All the visits under way, and their end: when the page is closed, or after a long silence."""

import asyncio
import time
from collections.abc import Callable
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from .visit import Visit

_SWEEP_SECONDS = 30


class Visits:
    def __init__(self, forget_session: Callable[[str], None]) -> None:
        self.by_session: dict[str, Visit] = {}
        self._forget_session = forget_session

    def end(self, visit: Visit) -> None:
        """Drop the visit and Gradio's session, whose handlers hold everything else."""
        session = str(visit.request.session_hash)
        visit.access.links.clear()
        self.by_session.pop(session, None)
        self._forget_session(session)

    def end_idle(self) -> None:
        for visit in list(self.by_session.values()):
            if time.monotonic() - visit.last_seen > visit.settings.idle_minutes * 60:
                self.end(visit)

    async def sweep(self) -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            self.end_idle()

    def routes(self) -> list[Route]:
        return [
            Route("/visit/{token}", self._check_or_end, methods=["GET", "POST"]),
            Route("/visit/{token}/{filename}", self._download),
        ]

    def _find(self, request: Request) -> Visit | None:
        token = request.path_params["token"]
        return next((v for v in list(self.by_session.values()) if v.token == token), None)

    async def _check_or_end(self, request: Request) -> Response:
        visit = self._find(request)
        if visit and request.method == "POST":
            self.end(visit)
        return Response(status_code=204 if visit else 410, headers={"Cache-Control": "no-store"})

    def _download(self, request: Request) -> Response:
        visit, filename = self._find(request), request.path_params["filename"]
        if not visit or filename not in visit.downloads:
            return Response(status_code=410)
        disposition = f"attachment; filename*=UTF-8''{quote(filename)}"
        return Response(
            visit.downloads[filename](),
            media_type="application/octet-stream",
            headers={"Content-Disposition": disposition, "Cache-Control": "no-store"},
        )
