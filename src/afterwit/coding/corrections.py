"""What the user's own words say: a rule to keep, praise, or a complaint. The patterns are English."""

import re
from dataclasses import dataclass

from afterwit.core.injection import without_injected

MOST_MESSAGE_LENGTH = 1_500
"""A longer message is a brief or a paste, and its "never" may not be the user's."""
SHORT_MESSAGE_LENGTH = 160
MOST_RULE_LENGTH = 300

_QUOTED = re.compile(r"```.*?(?:```|\Z)|<([\w-]+)[^>]*>.*?</\1>|^(?:>| {4}|\t)[^\n]*", re.DOTALL | re.MULTILINE)
_SENTENCES = re.compile(r"(?<=[.!?])\s+|\n+")
_REBUKE = re.compile(
    r"(?:(?:no|nope|wrong|stop|again|ugh|argh)\b(?=\s*(?:[,.!:;-]|$))|(?:that|this|it)(?:'s| is) (?:wrong|incorrect"
    r"|not (?:right|it|what i \w+))|i (?:already |just )?(?:told you|said)(?: to| that| before)?"
    r"|for the \w+ time|how many times)[\s,.!:;-]*",
    re.IGNORECASE,
)
_COMPLAINT = re.compile(
    r"\b(?:still (?:fail|broken|wrong|crash|not work|doesn't)"
    r"|(?:^|it |that |this )(?:didn't|did not|doesn't|does not) (?:work|fix|help)"
    r"|you broke|(?:undo|revert) (?:that|this|it)\b)",
    re.IGNORECASE,
)
_PRAISE = re.compile(
    r"(?:(?:ok(?:ay)?|yes|yep)\W+)?(?:thanks|thank you|perfect|great|nice|excellent|lgtm|looks good|works now"
    r"|(?:that|it) (?:works|worked|fixed it))\b(?!.*\bbut\b)",
    re.IGNORECASE | re.DOTALL,
)
_NAME = r"(?:the |an? )?(`[^`]+`|[\w@./+-]*[\w+])"
_FOR = r"(?: (?:for|in|to|here|now)\b[^,;]{0,40}?)?"
_INSTEAD = r",? (?:and |but )?(?:not|never|instead of|rather than) "
_CLAUSE = r"(?:^|[,;:] |\b(?:we|please|always|just|should|must|to) )"
"""An order, as against a report or a question: "why does it use pip"."""
_DO_NOT_USE = r"\b(?:don't|do not|never|stop|no longer) (?:use|using|run|running) "
_PREFERENCES = (
    (re.compile(rf"{_CLAUSE}(?:use|run|prefer) {_NAME}{_FOR}{_INSTEAD}{_NAME}"), 1),
    (re.compile(rf"{_CLAUSE}(?:use|prefer) {_NAME} over {_NAME}"), 1),
    (re.compile(rf"{_DO_NOT_USE}{_NAME}[^,;]{{0,30}}[,;:] (?:\w+ )?(?:use|run) {_NAME}"), -1),
    (re.compile(rf"\bwe(?:'ve| have)? (?:switched|moved|migrated) from {_NAME} to {_NAME}"), -1),
)
"""Each with the order of its two names: 1 when the wanted one comes first."""
_START = r"(?:(?:please|and|also|but|you (?:should|must)|we)\W+)*"
_STANDING = re.compile(
    rf"{_START}(?:(?:always|never)(?! mind| \w+(?:[^su ]s|[^e ]ed)\b| seen| heard)"
    r"|from now on,?|in (?:the )?future,?|remember(?: to| that|:)"
    r"|in this (?:repo|project)\w*,? we)\s",
    re.IGNORECASE,
)
_FORBIDDING = re.compile(rf"{_START}(?:don't|do not|stop \w+ing)\b(?! (?:worry|know|bother|care|need|have))", re.I)
_ORDER = re.compile(rf"{_START}(?:use|run|keep|put|write|prefer|avoid)\b", re.IGNORECASE)
_PASSING = re.compile(r"\b(?:for now|this time|right now|just yet|yet|today|this once|for this (?!repo|project))\b|\?$")
_VAGUE = {"it", "that", "this", "them", "those", "these", "one", "anything", "so", "other", "first", "second"}
_FILLER = {"please", "the", "a", "an", "always", "also", "and", "you", "we", "should", "must", "to", "do", "ever"}


@dataclass(frozen=True, slots=True)
class Correction:
    text: str
    """The user's sentence."""
    key: str
    """The same when the same thing is said again, in nearly the same words."""
    wanted: str | None = None
    unwanted: str | None = None


def corrections(message: str, *, follows: bool) -> list[Correction]:
    """The rules in a message. "Don't" counts only in answer to the agent: in a first prompt it bounds one task."""
    message = _own_words(message)
    if len(message) > MOST_MESSAGE_LENGTH:
        return []
    rebuked = follows and bool(_REBUKE.match(message))
    answering = rebuked or (follows and len(message) <= SHORT_MESSAGE_LENGTH)
    found = {}
    for text in _SENTENCES.split(message):
        while lead := _REBUKE.match(text):
            text = text[lead.end() :]
        text = text.strip("-* ")
        lower = text.lower()
        if len(text) > MOST_RULE_LENGTH or _PASSING.search(lower):
            continue
        standing = _STANDING.match(text)
        if (pair := _preference(lower)) and (standing or answering or len(message) <= len(text) + 20):
            found[" not ".join(pair)] = Correction(text, " not ".join(pair), *pair)
        elif standing or (answering and _FORBIDDING.match(text)) or (rebuked and _ORDER.match(text)):
            words = re.findall(r"[\w./-]*\w", re.sub(r"\b(?:don't|never)\b", "not", lower))
            words = [word for word in words if word not in _FILLER]
            if len(set(words) - _VAGUE - {"not", "stop"}) >= 2:
                found[" ".join(words)] = Correction(text, " ".join(words))
    return list(found.values())


def verdict(reply: str) -> bool | None:
    """Whether the user's next message approves of the work. Most say neither."""
    opening = _own_words(reply)[:SHORT_MESSAGE_LENGTH]
    if _COMPLAINT.search(opening) or (_REBUKE.match(opening) and not re.match(r"(?i)no\W*(?:$|thank)", opening)):
        return False
    if _PRAISE.match(opening):
        return True
    return False if any(item.unwanted for item in corrections(reply, follows=True)) else None


def _own_words(message: str) -> str:
    text: str = without_injected(message)
    return _QUOTED.sub("", text[: MOST_MESSAGE_LENGTH * 10]).replace("\u2019", "'").strip()


def _preference(sentence: str) -> tuple[str, str] | None:
    for pattern, order in _PREFERENCES:
        if found := pattern.search(sentence):
            wanted, unwanted = (name.strip("`") for name in found.groups()[::order])
            if wanted != unwanted and not {wanted, unwanted} & _VAGUE:
                return wanted, unwanted
    return None
