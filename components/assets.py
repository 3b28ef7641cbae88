"""Gradio's scripts and styles, compressed once. It would compress them again for every visitor."""

import gzip
from functools import cache
from pathlib import Path

from gradio.route_utils import BUILD_PATH_LIB
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

# A file's name holds a hash of its content.
_FOR_EVER = {"Cache-Control": "public, max-age=31536000, immutable"}
_TYPES = {".js": "text/javascript", ".css": "text/css"}


@cache
def _files() -> dict[str, Path]:
    return {path.name: path for path in Path(BUILD_PATH_LIB).iterdir() if path.is_file()}


@cache
def _compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), compresslevel=4)


def _serve(request: Request) -> Response:
    if not (path := _files().get(request.path_params["name"])):
        return Response(status_code=404)
    kind = _TYPES.get(path.suffix)
    if not kind or "gzip" not in request.headers.get("accept-encoding", ""):
        return FileResponse(path, media_type=kind, headers=_FOR_EVER)
    headers = _FOR_EVER | {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
    return Response(_compressed(path), media_type=kind, headers=headers)


def asset_route() -> Route:
    return Route("/assets/{name}", _serve)
