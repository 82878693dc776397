"""Only the page that the printed address opened may use the server."""

import secrets

from flask import Flask, Response, abort, request

HOST = "127.0.0.1"
_PAGE_POLICY = (
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
# A result runs as a stranger to the app, and can load nothing from anywhere.
RESULT_POLICY = (
    "sandbox allow-scripts allow-downloads allow-modals; default-src 'none'; "
    "script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data: blob:; font-src data:; "
    "connect-src data: blob:; frame-ancestors 'self'"
)


def guard(site: Flask, token: str) -> None:
    """Refuse each request that lacks the token as its path's first part, or has a foreign Host or Origin."""

    @site.before_request
    def refuse_strangers() -> None:
        port = request.environ["SERVER_PORT"]
        host = request.headers.get("Host")
        if host not in (f"{HOST}:{port}", f"localhost:{port}"):
            abort(403)
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403)
        given = request.path.split("/")[1]
        if not secrets.compare_digest(given.encode(), token.encode()):
            abort(403)

    @site.after_request
    def add_policies(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", _PAGE_POLICY)
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cache-Control"] = "no-store"
        return response
