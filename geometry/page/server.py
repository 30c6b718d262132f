"""The HTTP side of the page: its files, its limits, and who may ask."""

import ipaddress
import json
import socket
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from geometry.page import answers
from mwp_core import batch
from mwp_core.errors import InputError

STATIC = Path(__file__).with_name("static")
MAX_MEGABYTES = 30  # of a request, in which base64 makes a file a third larger
MAX_WAITING = 8  # requests
SHEET_TIME = 5  # times the limit for one problem
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data: blob:; frame-src blob:;"
    " style-src 'self' 'unsafe-inline'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

Work = Callable[[tuple[str, bytes], float], dict[str, Any] | batch.Failure]


def _refusal(code: int, message: str) -> Response:
    return JSONResponse({"status": "error", "message": message}, code, _HEADERS)


def _is_own_name(request: Request) -> bool:
    """Another site could point a name of its own at this machine. It cannot do so with a number."""
    try:
        return request.url.hostname == "localhost" or bool(
            ipaddress.ip_address(request.url.hostname or "")
        )
    except ValueError:
        return False


def application(work: Work, seconds: float) -> Starlette:
    files, waiting = {path.name: path.read_bytes() for path in STATIC.iterdir()}, 0

    async def static(request: Request) -> Response:
        if (name := request.path_params["name"] or "index.html") not in files:
            return _refusal(404, "there is no such page")
        return Response(files[name], headers=_HEADERS, media_type=_TYPES[Path(name).suffix])

    async def api(request: Request) -> Response:
        nonlocal waiting
        if (name := request.path_params["name"]) not in answers.ENDPOINTS:
            return _refusal(404, f"the API has {', '.join(answers.ENDPOINTS)}")
        if not _is_own_name(request):
            return _refusal(403, "ask for this server as localhost, or by its number")
        # A form on another site cannot send this type, and a script there is not let.
        if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
            return _refusal(415, "the Content-Type must be application/json")
        if waiting >= MAX_WAITING:
            return _refusal(503, "too many requests are waiting")
        waiting += 1
        try:
            body = bytearray()
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_MEGABYTES * 10**6:
                    return _refusal(413, f"the request is over {MAX_MEGABYTES} MB, the limit")
            limit = seconds * (SHEET_TIME if name == "sheet" else 1)
            outcome = await run_in_threadpool(work, (name, bytes(body)), limit)
        except ClientDisconnect:
            return _refusal(400, "the request was cut short")
        finally:
            waiting -= 1
        if isinstance(outcome, batch.Failure):
            return _refusal(504 if outcome.timed_out else 400, outcome.message)
        return Response(json.dumps(outcome), headers=_HEADERS, media_type="application/json")

    return Starlette(
        routes=[Route("/api/{name}", api, methods=["POST"]), Route("/{name:path}", static)]
    )


def serve(
    host: str = "127.0.0.1",
    port: int = 8000,
    seconds: float = 30,
    ready: Callable[[str], object] = print,
) -> None:
    """Until it is interrupted. `ready` gets the page's address. Port 0 takes any that is free."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    with listener, closing(batch.Resident(answers.respond, answers.warm_up)) as worker:
        ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
        config = uvicorn.Config(
            application(worker, seconds), log_level="warning", timeout_graceful_shutdown=1
        )
        uvicorn.Server(config).run([listener])
