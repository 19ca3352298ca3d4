"""What the user's own words say: a rule to keep, praise, or a complaint. The patterns are English."""

import re
from dataclasses import dataclass

from afterwit.core.injection import without_injected
from afterwit.core.text import sentences

MOST_MESSAGE_LENGTH = 1_500
"""A longer message is a brief or a paste, and its "never" may not be the user's."""
SHORT_MESSAGE_LENGTH = 160
MOST_RULE_LENGTH = 300

_QUOTED = re.compile(r"```.*?(?:```|\Z)|<([\w-]+)[^>]*>.*?</\1>|^(?:>| {4}|\t)[^\n]*", re.DOTALL | re.MULTILINE)
_REBUKE = re.compile(
    r"(?:(?:no|nope|wrong(?: again)?|stop|again|ugh|argh)\b(?=\s*(?:[,.!:;-]|$))"
    r"|(?:that|this|it)(?:'s| is) (?:wrong|incorrect|not (?:right|it|what i \w+))"
    r"|(?:as )?i (?:already |just )?(?:told you|said)(?: to| that| before| already)*"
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
_START = r"(?:(?:please|and|also|but|you (?:should|must)|we|in this (?:repo|project|codebase)\w*)\W+)*"
_HABIT = (
    r"(?:ever )?(?:us|run|runn|edit|commit|committ|push|force-push|writ|add|touch|modify|keep|put|putt|ask|creat|mock"
    r"|hard-?cod|skip|skipp|rebas|amend|squash|merg|install|import|format|lint|test|log|logg|prefer|avoid)(?:e|ing)?\b"
)
"""A way of working. "Always show the total" is about the product, and is done once it is built."""
_DECLARED = re.compile(r"(?i)from now on\b.*[^?]$")
"""The documented way to state a rule, whatever else the sentence holds."""
_FROM_NOW = re.compile(
    r"(?:from now on|in (?:the )?future|going forward|next time|remember:|in this (?:repo|project)\w*,? we)(?!\w)"
)
_GENERAL = re.compile(r"\b(?:in this (?:repo|project|codebase)\w*|everywhere|any ?more|ever)\b")
_ALWAYS = re.compile(rf"{_START}(?:always|never) (?!mind|seen|heard|got|\w+(?:[^su ]s|[^e ]ed|\w\wing)\b)")
_FORBIDDING = re.compile(
    rf"{_START}(?:don't|do not|(?:stop|quit)(?= \w+ing\b))"
    r" (?!worry|know|bother|care|need|have|forget|think|understand|like|see|mind|get|be\b)"
)
_ORDER = re.compile(rf"{_START}(?:use|run|keep|put|write|prefer|avoid|remember to)\b")
_REPORT = re.compile(r"\b(?:i|it|they|he|she)\b(?! (?:want|ask))|\b(?:fails|failed|broken|crashes|was|were)\b")
_AGAIN = re.compile(r"(?i)\b(?:told you|i (?:already |just )?said|for the \w+ time|how many times|you keep)\b")
_PASSING = re.compile(
    r"\b(?:for now|this time|right now|yet|today|this once|until|there|just (?:wrote|made|added)"
    r"|(?:this|that|these|those) (?!repo|project|codebase|machine|is\b|are\b)\w+)\b|\?$"
)
_PARTICULAR = re.compile(r"\b(?:the|it|my|your|mine|i|when|if|after|while)\b|'s\b|\b\d+\b")
"""Signs that it is about the thing in hand."""
_ANYWHERE = re.compile(r"(?: (?:here|now|please|again))*\W*")
_VAGUE = {
    "it",
    "that",
    "this",
    "them",
    "those",
    "these",
    "one",
    "anything",
    "so",
    "again",
    "other",
    "first",
    "second",
    "else",
}
_FILLER = {"please", "the", "a", "an", "always", "also", "and", "you", "we", "should", "must", "to", "do", "ever"}


@dataclass(frozen=True, slots=True)
class Correction:
    text: str
    """The user's sentence."""
    key: str
    """The same when the same thing is said again, in nearly the same words."""
    wanted: str | None = None
    unwanted: str | None = None
    lasting: bool = True
    """False if it may be meant for one task: "don't restart the server"."""


def corrections(message: str, *, follows: bool) -> list[Correction]:
    """The rules in a message. "Don't" counts only in answer to the agent: beside a request, it bounds that task."""
    message = _own_words(message)
    if len(message) > MOST_MESSAGE_LENGTH:
        return []
    rebuked, again = follows and bool(_REBUKE.match(message)), bool(_AGAIN.search(message))
    found: dict[str, Correction] = {}
    for position, text in enumerate(filter(None, map(_without_rebuke, sentences(message)))):
        if len(text) <= MOST_RULE_LENGTH and (_DECLARED.match(text) or not _PASSING.search(text.lower())):
            leading = rebuked or again or (position == 0 and len(message) <= SHORT_MESSAGE_LENGTH)
            if rule := _rule(text, leading=leading, follows=follows, again=again):
                found[rule.key] = rule
    return list(found.values())


def _rule(text: str, *, leading: bool, follows: bool, again: bool) -> Correction | None:
    """`leading` is whether the sentence is the point of its message, and `again` whether the user says it is old."""
    lower = text.lower()
    always, forbidding = _ALWAYS.match(lower), _FORBIDDING.match(lower)
    ordering = always or forbidding or _ORDER.match(lower)
    particular = _PARTICULAR.search(lower)
    lasting = bool(
        _DECLARED.match(text)
        or (_FROM_NOW.match(lower) and not _REPORT.search(lower))
        or (ordering and (_FROM_NOW.search(lower) or _GENERAL.search(lower)))
        or (again and (always or forbidding or (ordering and not particular)))
        or (always and re.match(_HABIT, lower[always.end() :]))
    )
    least_words = 1 if lasting else 2
    if pair := _preference(lower):
        if not (lasting or always or leading):
            return None
        wanted, unwanted, plain = pair
        return Correction(text, f"{wanted} not {unwanted}", wanted, unwanted, lasting=lasting or again or plain)
    if not (lasting or always or (leading and follows and (forbidding or lower.startswith("prefer ")))):
        return None
    if forbidding and re.match(_HABIT, lower[forbidding.end() :]) and not particular:
        lasting = True
    words = re.findall(r"[\w./-]*\w", re.sub(r"\b(?:don't|never)\b", "not", lower))
    words = [word for word in words if word not in _FILLER]
    enough = len(set(words) - _VAGUE - {"not", "stop"}) >= least_words
    return Correction(text, " ".join(words), lasting=lasting) if enough else None


def _without_rebuke(text: str) -> str:
    while lead := _REBUKE.match(text):
        text = text[lead.end() :]
    return text.strip("-* ")


def verdict(reply: str, answer: str = "") -> bool | None:
    """Whether the user's next message approves of the work. Most say neither, nor does "no" to the agent's question."""
    opening = _own_words(reply)[:SHORT_MESSAGE_LENGTH]
    if answer.rstrip().endswith("?"):
        opening = re.sub(r"(?i)^(?:no|nope)\b\W*(?:thank\w*)?", "", opening)
    if _COMPLAINT.search(opening) or (_REBUKE.match(opening) and not re.match(r"(?i)no\W*(?:$|thank)", opening)):
        return False
    if _PRAISE.match(opening):
        return True
    return False if any(item.unwanted and item.lasting for item in corrections(reply, follows=True)) else None


def _own_words(message: str) -> str:
    text: str = without_injected(message)
    return _QUOTED.sub("", text[: MOST_MESSAGE_LENGTH * 10]).replace("\u2019", "'").strip()


def _preference(sentence: str) -> tuple[str, str, bool] | None:
    """What is wanted, what is not, and whether the sentence names two tools and says no more."""
    for pattern, order in _PREFERENCES:
        if found := pattern.search(sentence):
            wanted, unwanted = (name.strip("`") for name in found.groups()[::order])
            if wanted != unwanted and not {wanted, unwanted} & _VAGUE:
                particular = _PARTICULAR.search(found[0]) or re.search(r" (?:an?|for|in) ", found[0])
                return wanted, unwanted, not particular and bool(_ANYWHERE.fullmatch(sentence, found.end()))
    return None
