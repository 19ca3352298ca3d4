"""The terms by which a text is found when the exact words matter."""

import re
import unicodedata

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W{_UNSPACED}]"
_TOKEN = re.compile(rf"([{_UNSPACED}]+)|({_LETTER}+(?:(?:[-./:'@]|::){_LETTER}+)*(?:\+\+|#)?)")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_CODE = re.compile(r"\w_\w|[^\W\d][./:]+[^\W\d]{2}|[a-z][A-Z]|[A-Z]-?\d{2}|^[A-Z]{6,}$")


def terms(text: str) -> list[str]:
    """Words in lower case. A path or identifier counts whole and in parts, unspaced script in pairs."""
    found: list[str] = []
    for unspaced, word in _TOKEN.findall(unicodedata.normalize("NFKC", text).replace("\u2019", "'")):
        if unspaced:
            found += [unspaced[start : start + 2] for start in range(max(1, len(unspaced) - 1))]
            continue
        found.append(word.casefold())
        if not (word.isalpha() and word[1:].islower()) and len(parts := _PART.findall(word)) > 1:
            found += [part.casefold() for part in parts if len(part) > 1]
            found += [name for name in _names(word) if name != word.casefold()]
    return found


def lone_character(text: str) -> str | None:
    """The text, if it is one character of an unspaced script: a word that no pair can match."""
    return text if len(text := text.strip()) == 1 and (found := _TOKEN.match(text)) and found[1] else None


def identifiers(text: str) -> set[str]:
    """The words that read as code: paths, snake_case, camelCase, error codes."""
    return {name for _, word in _TOKEN.findall(text) for name in _names(word)}


def _names(word: str) -> list[str]:
    """With the names inside it, so that `/srv/app/db.py:42` meets `src/db.py`."""
    if not _CODE.search(word):
        return []
    pieces = dict.fromkeys([word, *re.split(r"[/:]", word), *re.split(r"[/:.]", word)])
    return [piece.casefold() for piece in pieces if len(piece) > 4 and _CODE.search(piece)]
