"""Secrets that their name gives away: `DB_PASSWORD=...`, `"api_key": "..."`, `--token ...`.

Lessons about code are full of such names, so the value decides. The less the syntax says that it is a
literal, the more it has to look like a secret.
"""

import re
from collections.abc import Iterator
from typing import Literal

from afterwit.redaction.spans import Span, regex
from afterwit.redaction.values import is_sentence, is_stand_in, looks_generated, names_a_secret, words

# People choose a "password", so it may be any word. A "key" is always secret. A "maybe" often is not.
Kind = Literal["password", "key", "maybe"]

CLUE = "pass|pwd|secret|token|key|credential|auth|sig|sessionid"

_NAME_END = (
    r"(?i)(?:pass(?:word|wd|phrase|code)?|pwd|secret|token|key(?:_base)?|credentials?|auth(?:orization)?"
    r"|sig(?:nature)?|sessionid)(?:_?\d{1,2})?"
    r"(?=(?P<link>(?:\\?[\"'`]\]?|\*\*)?(?:: ?str)?[ \t]{0,40}+"
    r"(?::=|=>|=(?!=)|:(?!:)(?:\*\*(?= ))?)[ \t]{0,40}+"
    r"|(?: is)? |>))"
)
_QUOTED = r"""[bru]?(?:\\"(?P<a>[^"\n]*?)\\"|"(?P<b>(?:[^"\\\n]|\\.)*+)"|'(?P<c>[^'\n]*+)'|`(?P<d>[^`\n]*+)`)"""
# A bare value ends at a space, a quote, the next field, or text in a script that is written without spaces.
_BARE = r"(?:(?![&;,][\w-]{1,40}=|\\[nr\"]|</)[^\s\"'`\u2e80-\U0010ffff])++"
_CODE = (
    r"[(\[{*&!@:]*+[A-Za-z_][\w.:>?-]*+[(\[<].*|[(\[{].*"
    r"|[*&!@:]?[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_]\w*)+!?"
)
_VARIABLE = r"_*+[a-z]++\d?(?:_[a-z]*+\d?)++"
_PUNCTUATION = ".,;:)]}?"
_NOT_SECRET = (
    r"[a-z][a-z0-9+]*://.*|(?:~|\.{1,2})?/[a-z_.][\w./-]*|[A-Z]:\\.*|[\w./-]+\.(?:json|pem|key|txt|env|ya?ml)"
    r"|\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}(?:T[\d:.+Z-]+)?|[$\u20ac\u00a3][\d,.]+|\d[\d,]*\.\d+|\d{1,4}\+?-[a-z-]+"
    r"|(?i:base64|sha-?\d+|oauth2?|argon2\w*|pbkdf2|utf-?8|[hre]s256|ed25519|erc-?\d+)(?:-[a-z]+)*"
)
_SECRET_KEYS = frozenset(
    "api secret access private signing encryption master account auth license subscription app client".split()
)
_SECRET_TOKENS = frozenset("access refresh auth api bearer session secret private bot".split())
_PUBLIC = frozenset(
    "page next prev continuation cursor sync max min num eos bos pad unk sep cls mask stop start "
    "end public publishable cache sort primary foreign partition idempotency object row".split()
)
_WORD = r"[A-Za-z][a-z]{5,}+(?<![^e]ed)(?<!ing)(?<!ly)(?<!ble)(?<!ion)"  # those endings describe a password
_LINE_END = r"[ \t]*+(?:$|[\r\n#]|\\[nr])"
_FIELD_START = r"(?i)[\s#>*\"'-]*+|.*\b(?:user(?:name)?|login|email|account)\**: ?\S.*"
_ABOUT_PASSWORDS = frozenset(
    "mandatory unknown default random strong secure plaintext cleartext bcrypt scrypt varchar boolean number object "
    "buffer unicode prompt forgotten absent present mismatch correct different sensitive private temporary always "
    "unnecessary necessary whatever something anything nothing change rotate update ignore remove exclude".split()
)
_WINDOW = 300  # a value is judged by this many characters, so that a long one is not read once per name in it
_QUOTED_WINDOW = 2000


def kind_of(name: str) -> Kind | None:
    """What the name says about its value, or None if it does not name a secret."""
    parts = [word for word in words(name) if not word.isdigit() and word != "base"]
    before, last = ["", "", *parts][-2:]
    if last.endswith(("password", "passwd", "passphrase", "passcode")):
        return "password"
    if last in ("pass", "pwd"):
        return "password" if last == "pwd" or (name.isupper() and before) else "maybe"
    if before in _PUBLIC:
        return None
    if last == "key":
        return "key" if before in _SECRET_KEYS else "maybe" if before and name.isupper() else None
    if last in ("token", "secret"):
        return "key" if before in _SECRET_TOKENS or name.isupper() or (last == "secret" and before) else "maybe"
    if last.endswith(("apikey", "secretkey", "accesskey", "authtoken", "accesstoken", "clientsecret")):
        return "key"
    ambiguous = ("credential", "credentials", "auth", "authorization", "sig", "signature", "sessionid")
    return "maybe" if last in ambiguous else None


def is_secret_literal(kind: Kind, value: str) -> bool:
    """Judge a value that is known to be data and not code: it was in quotes, or in a field."""
    value = value.strip()[:_WINDOW]
    if is_stand_in(value) or is_sentence(value) or regex(_NOT_SECRET).fullmatch(value):
        return False
    if kind == "password":
        return len(value) >= 3 and not value.endswith(":")
    if " " in value or not value.isascii():
        return False
    return len(value) >= 6 if kind == "key" else _is_opaque(value)


def find_assignments(text: str) -> Iterator[Span]:
    done = 0
    for match in regex(_NAME_END).finditer(text):
        link, start = match["link"], match.end("link")
        if match.start() < done:
            continue
        name = _name_ending_at(text, match.end())
        kind = "maybe" if text.endswith(("?key", "&key"), 0, match.end()) else kind_of(name)
        if kind is None or (link == " " and not name.startswith("--")):
            continue
        span = _quoted_secret(text, start, kind, name) or _bare_secret(text, start, kind, name, link)
        if span:
            done = span.end
            yield span


def _name_ending_at(text: str, end: int) -> str:
    before = text[max(0, end - 64) : end].replace("\\n", " ")
    name = regex(r"[\w-]*").match(before[::-1])
    return name[0][::-1] if name else ""


def _quoted_secret(text: str, start: int, kind: Kind, name: str) -> Span | None:
    match = regex(_QUOTED).match(text, start, start + _QUOTED_WINDOW)
    if not match or not match.lastgroup:
        return None
    value = match[match.lastgroup]
    # In `input("Password: ") + "x"`, the quote after the name closes a string rather than opening one.
    if regex(r"\s*[),+;\]}]\s|\)|\s").match(value) or words(value) == words(name):
        return None
    if match.lastgroup == "d" and (names_a_secret(value) or regex(_CODE).fullmatch(value)):
        return None  # code in Markdown
    return Span(*match.span(match.lastgroup)) if is_secret_literal(kind, value) else None


def _bare_secret(text: str, start: int, kind: Kind, name: str, link: str) -> Span | None:
    if text.startswith(('"', "'"), start) and not regex(_QUOTED).match(text, start, start + _QUOTED_WINDOW):
        start += 1  # the closing quote was cut off
    match = regex(_BARE).match(text, start, start + _WINDOW)
    if not match or is_stand_in(match[0]):
        return None
    value = match[0].rstrip(_PUNCTUATION)
    in_shell = link in ("=", " ") and (name.isupper() or name.startswith("--"))
    if not is_secret_literal(kind, value) or _is_code(value, in_shell=in_shell):
        return None
    if link == ">":  # only between tags, since "<password>" alone is a blank to fill in
        return Span(*match.span()) if text.startswith("</", match.end()) else None
    in_call = match[0][len(value) :].startswith((",", ")"))
    is_data = link == "=" and (in_shell or (kind == "password" and not in_call))
    is_data = is_data or (kind == "password" and _is_word_in_field(text, match, name, link))
    if not (is_data or _is_opaque(value) or (kind != "maybe" and _is_chosen(value))):
        return None
    whole = regex(_BARE).match(text, start) or match
    return Span(start, start + len(whole[0].rstrip(_PUNCTUATION)))


def _is_word_in_field(text: str, value: re.Match[str], name: str, link: str) -> bool:
    """True for `password: swordfish` as a line of a file, or after a user's name. A sentence goes on, or has a stop."""
    if link.replace("*", "").strip(" \t\"'") != ":" or not regex(_WORD).fullmatch(value[0]):
        return False
    if value[0].lower() in _ABOUT_PASSWORDS or not regex(_LINE_END).match(text, value.end()):
        return False
    end = value.start() - len(link) - len(name)
    before = text[max(0, end - 100) : end].replace("\\n", "\n").rpartition("\n")[2]
    return bool(regex(_FIELD_START).fullmatch(before))


def _is_code(value: str, *, in_shell: bool) -> bool:
    """True for a variable, an attribute, a call or a subscript. A shell variable seldom holds one."""
    if value.startswith(("<", "--")) or names_a_secret(value):
        return True
    head = regex(r"[(\[<]").split(value)[0]
    if looks_generated(head):
        return False
    if not in_shell:
        return bool(regex(f"{_CODE}|{_VARIABLE}").fullmatch(value))
    is_noise = regex(r"[)\]]\w").search(value) or any(map(str.isdigit, head))
    return not is_noise and bool(regex(_CODE).fullmatch(value))


def _is_opaque(value: str) -> bool:
    if len(value) < 8 or (value.isdigit() and len(value) < 16):
        return False
    return looks_generated(value) or (len(value) >= 12 and bool(regex(r"\d{3}").search(value)))


def _is_chosen(value: str) -> bool:
    """True for `hunter2` or `p@ssword`, which are no words of prose."""
    return len(value) >= 6 and bool(regex(r"\d|[A-Za-z][!@#$%^&*]++[A-Za-z]").search(value))
