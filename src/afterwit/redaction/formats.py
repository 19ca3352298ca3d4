"""Secrets that their own shape gives away: vendors' tokens, private keys, headers and URL passwords.

Every repeat in these patterns is bounded, or possessive and entered once per run of characters, which keeps
the time linear.
"""

import binascii
from collections.abc import Iterator

from afterwit.redaction.spans import Span, regex
from afterwit.redaction.values import is_stand_in, looks_generated

# Each is a prefix and the rest.
_TOKENS = (
    ("sk-", r"[\w-]{20,}+"),  # OpenAI, Anthropic, OpenRouter and others
    ("[sr]k_(?:live|test)_|whsec_", r"\w{16,}+"),  # Stripe
    ("gh[pousr]_|github_pat_", r"\w{20,}+"),
    ("gl(?:pat|rt|dt)-", r"[\w-]{20,}+"),  # GitLab
    ("xox[abeprs]-|xapp-", r"[\w-]{10,}+"),  # Slack
    ("AKIA|ASIA", r"[A-Z0-9]{16}\b"),  # AWS
    (r"AIza|ya29\.|GOCSPX-", r"[\w-]{24,}+"),  # Google
    ("gsk_|hf_|npm_|r8_|xai-|pplx-|dop_v1_|shpat_|lin_api_|ntn_", r"[A-Za-z0-9]{30,}+"),
    (r"pypi-AgE|dckr_pat_|hvs\.|lsv2_|nvapi-", r"[\w-]{24,}+"),
    (r"SG\.", r"[\w-]{16,32}+\.[\w-]{16,}+"),  # SendGrid
    ("ace_(?:user|refresh)_", r"[0-9a-f]{64}"),  # an Afterwit server's
    ("AGE-SECRET-KEY-1", r"[A-Z0-9]{50,}+"),
    ("eyJ", r"[\w-]{8,}+\.[\w-]*+\.[\w-]*+(?:\.[\w-]{8,}+){0,2}"),  # JSON Web Tokens
)
# In text that holds JSON, a token may follow an escaped line break.
_START = r"(?:(?<![\w-])|(?<=\\[nrt]))"
_TOKEN = _START + "(?:" + "|".join(f"(?:{prefix})({rest})" for prefix, rest in _TOKENS) + ")"
_WEBHOOK = r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,}+)"
_KEY_START = r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_KEY_GAP = r"(?:[\s\"'>#+,]|\\{1,2}[nr])*+"  # line breaks, also escaped, quoted or commented out
_KEY_HEADERS = r"(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}+" + _KEY_GAP + "){0,4}+"
_KEY_LINE = r"(?:[A-Za-z0-9+/=]|\\/)"
_PRIVATE_KEY = (
    f"{_KEY_START}{_KEY_GAP}{_KEY_HEADERS}"
    f"(?={_KEY_LINE}{{16}})(?:(?:{_KEY_LINE}++{_KEY_GAP})++-----END [A-Z0-9 ]{{0,50}}-----"
    f"|(?:{_KEY_GAP}{_KEY_LINE}{{20,}}+)++)"  # a key whose end was cut off
)
_AUTHORIZATION = (
    r"(?i)(?P<header>authorization\\?[\"']?\]?[ \t]{0,4}[:=,][ \t]{0,4}\\?[\"']?)?"
    r"\b(?P<scheme>bearer|basic|token)[ \t]{1,4}(?P<value>[\w.~+/-]*[\w~+/-]=*+)"
)
# The password runs to the last "@" before the host, since people leave that character unescaped.
_URL_PASSWORD = r"://[^\s:/@\"'<>]{0,256}+:(?!\d++[?#])([^\s/\"'<>]{1,512})@(?=[\w\[${<])"
_URL_TOKEN = r"://([\w-]{20,512}+):?@"
_CURL_PASSWORD = r"\bcurl\b[^\n]{0,300}? (?:-u|--user)[ =]?[\"']?[^\s:\"']{0,256}+:([^\s\"'`]++)"
_FLAG_PASSWORD = (
    r"(?<![\w=:-])(?:(?:mysql|mariadb)[\w-]*+(?: [^\n;&|]{0,300}?)? -p|redis-cli(?: [^\n;&|]{0,300}?)? -a "
    r"|(?:sshpass|(?:docker|podman) login(?: [^\n;&|]{0,300}?)?) -p ?)[\"']?([^\s\"'`]++)"
)
_PROGRAMS = "curl |mysql|mariadb|redis-cli|sshpass| login "

CLUE = "|".join([*(prefix for prefix, _ in _TOKENS), "://", "-----BEGIN", _PROGRAMS])
LOWER_CASE_CLUE = "bearer|basic|authorization"


def find_formats(text: str) -> Iterator[Span]:
    for match in regex(_TOKEN).finditer(text):
        if looks_generated(match[match.lastindex or 0]) or match[0].startswith(("AKIA", "eyJ")):
            yield Span(*match.span())
    for match in regex(_PRIVATE_KEY).finditer(text):
        yield Span(*match.span())
    for pattern in (_WEBHOOK, _URL_TOKEN):
        yield from (Span(*match.span(1)) for match in regex(pattern).finditer(text) if looks_generated(match[1]))
    for pattern in (_URL_PASSWORD, _CURL_PASSWORD, _FLAG_PASSWORD):
        yield from (Span(*match.span(1)) for match in regex(pattern).finditer(text) if not is_stand_in(match[1]))


def find_authorizations(text: str) -> Iterator[Span]:
    for match in regex(_AUTHORIZATION).finditer(text):
        if _is_credential(match["scheme"].lower(), match["value"], in_header=bool(match["header"])):
            yield Span(*match.span("value"))


def _is_credential(scheme: str, value: str, *, in_header: bool) -> bool:
    if is_stand_in(value):
        return False
    if scheme == "basic" and _is_encoded_login(value):
        return True
    if in_header:  # a plain word is prose: "Authorization: Bearer followed by the token"
        return looks_generated(value) or (len(value) >= 6 and not value.isalpha())
    return scheme == "bearer" and len(value) >= 12 and looks_generated(value)


def _is_encoded_login(value: str) -> bool:
    try:
        login = binascii.a2b_base64(value, strict_mode=True).decode("ascii")
    except ValueError:
        return False
    return len(login) > 3 and ":" in login and login.isprintable()
