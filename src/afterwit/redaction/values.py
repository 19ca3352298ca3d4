"""Telling a secret from the words, code and blanks that stand where one could."""

from afterwit.redaction.spans import PLACEHOLDER, regex

_SECRET_WORDS = frozenset(
    "password passwd pass pwd pw passphrase secret token key apikey credential credentials auth jwt".split()
)
_PLAIN_WORDS = frozenset(
    "none null nil undefined true false yes no on off str string bytes value text empty required "
    "optional missing invalid incorrect wrong expired revoked valid unset hidden masked redacted "
    "changed reset todo example placeholder dummy include omit".split()
)
_SENTENCE_WORDS = frozenset(
    "a an the is are was be must should not cannot of to for your you too and or has have from with".split()
)
_BLANK = (
    rf"{PLACEHOLDER}|<[^<>]*>|\[[A-Za-z_ -]*\]|[$#%]?\{{.*|\$\(.*|\$[A-Z_][A-Z0-9_]*|\$[A-Za-z_:]+|\$\d|%\w+%"
    r"|%(?:\(\w+\))?s|[\w-]{0,12}(?:\.\.\.|\u2026|\*{3,}+|[xX]{4,}+)[xX-]*+|\W*"
)


def words(name: str) -> list[str]:
    """The parts of a snake_case, kebab-case or camelCase name, in lower case."""
    return [word.lower() for word in regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+").findall(name)]


def is_stand_in(value: str) -> bool:
    """True for `<token>`, `${KEY}`, `***`, `YOUR_API_KEY`, `null` and the like."""
    if len(value) > 200:
        return False
    if value.lower() in _PLAIN_WORDS or value.lower() in _SECRET_WORDS or regex(_BLANK).fullmatch(value):
        return True
    if not regex(r"[A-Za-z_ -]+").fullmatch(value):
        return False
    parts = words(value) or [""]
    return "your" in parts or parts[-1] == "here" or (names_a_secret(value) and _is_label(value, parts))


def _is_label(value: str, parts: list[str]) -> bool:
    return value.isupper() or parts[-1] == "token" or parts[-2:] == ["api", "key"]


def names_a_secret(value: str) -> bool:
    """True for a variable such as `spotify_password` or `user1_token`, which holds a secret but is none."""
    if not regex(r"[A-Za-z_]\w*").fullmatch(value) or looks_generated(value):
        return False
    return not _SECRET_WORDS.isdisjoint(words(value)[-1:])


def is_sentence(value: str) -> bool:
    """True for "Password is required", and false for a passphrase of unrelated words."""
    parts = value.lower().replace(".", " ").split()
    return " " in value and any(
        part in _SENTENCE_WORDS or part in _PLAIN_WORDS or part in _SECRET_WORDS for part in parts
    )


def looks_generated(value: str) -> bool:
    """True if some part mixes digits, letters or cases as words and names do not."""
    for part in regex(r"[A-Za-z0-9]{6,}").findall(value):
        pieces = words(part)
        digit_runs = sum(piece.isdigit() for piece in pieces)
        if digit_runs > 1 or (digit_runs and len(part) >= 16 and len(part) < 5 * len(pieces)):
            return True
        if regex(r"\d{6}").search(part) or (len(part) >= 12 and len(part) < 3 * len(pieces)):
            return True
        if max(map(len, pieces)) >= 20 and len(set(part.lower())) > 1:
            return True
    return False
