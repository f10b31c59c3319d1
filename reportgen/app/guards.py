"""Who may use the page. Every request passes here, whatever its route."""

import secrets

from flask import Response, request

from reportgen.wording.templating import environment

LOOPBACK = "127.0.0.1"
MOST_UPLOAD_BYTES = 1_000_000_000

_PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src data:; img-src data:; connect-src 'self'; "
    "frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
# The report has a strict policy of its own. This one takes our origin from it, even if it is opened in a tab.
REPORT_POLICY = "sandbox allow-scripts allow-downloads; frame-ancestors 'self'"
_HEADERS = {
    "Content-Security-Policy": _PAGE_POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With no referrer at all, a browser would give a form's origin as "null".
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_READING = ("GET", "HEAD")


class Guard:
    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(32)
        self._tickets: set[str] = set()

    def ticket(self) -> str:
        """A token that lets one browser in, once."""
        self._tickets.add(ticket := secrets.token_urlsafe(32))
        return ticket

    def check(self) -> Response | None:
        """None lets the request through."""
        port = request.environ["SERVER_PORT"]
        host = request.headers.get("Host", "")
        # Another name means that someone has pointed their own domain at this machine.
        if (host if ":" in host else f"{host}:80") not in (f"{LOOPBACK}:{port}", f"localhost:{port}"):
            return _notice("locked", 403)
        # All ports of a machine share their cookies.
        cookie = f"reportgen-{port}"
        if request.method in _READING and "token" in request.args:
            return self._admit(request.args["token"], cookie)
        # A page on another port counts as the same site, and so gets the cookie sent with its requests.
        is_ours = request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
        if request.method not in _READING:
            is_ours = is_ours and request.headers.get("Origin") == f"http://{host}"
        return None if is_ours and self._is_token(request.cookies.get(cookie, "")) else _notice("locked", 403)

    def _admit(self, token: str, cookie: str) -> Response:
        if not self._is_token(token):
            try:
                self._tickets.remove(token)
            except KeyError:
                return _notice("locked", 403)
        # A redirect would still count as coming from wherever the link was, and a strict cookie would be held back.
        response = _notice("entering", 200)
        response.set_cookie(cookie, self.token, httponly=True, samesite="Strict")
        return response

    def _is_token(self, text: str) -> bool:
        return secrets.compare_digest(text.encode(), self.token.encode())


def with_safe_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _notice(notice: str, status: int) -> Response:
    return Response(environment().get_template("app/door.html.j2").render(notice=notice), status)
