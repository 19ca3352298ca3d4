"""Another site's page must not be able to send our forms."""

from urllib.parse import urlsplit

from fastapi import Request


def same_origin(request: Request) -> bool:
    """Whether a browser says that one of our own pages sent this request.

    Browsers give `Sec-Fetch-Site` to HTTPS and loopback addresses only, and `Origin` with every POST.
    """
    if site := request.headers.get("sec-fetch-site"):
        return site == "same-origin"
    return urlsplit(request.headers.get("origin", "")).netloc == request.headers.get("host")
