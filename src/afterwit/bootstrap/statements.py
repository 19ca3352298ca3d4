"""Telling whether a sentence states a rule, and whether it makes sense away from its paragraph."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from afterwit.bootstrap.findings import APIS, PITFALLS, RULES

MOST_CHARACTERS = 420


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.I)


_CODE = re.compile(r"`[^`]*`")
_BREAK = re.compile(r"`[^`]*`|\b(?:e\.g|i\.e|vs|cf)\.|([.!?][\"')]?\s+(?=[A-Z`\"(]|\w+[_.(]\w)|[\u3002\uff01])")
_CLAUSE = r"(?:^|[,;:] (?:so |and |but )?|\bplease |\byou )"
_ORDER = _words(
    rf"{_CLAUSE}(?:never|always|do not|don't|avoid|prefer|make sure|be sure|ensure|be careful|take care|beware"
    r"|remember to|only (?:use|call|run))\b(?<!you do not)(?<!you don't)"
    r"(?!(?:(?<=never)|(?<=always)) (?:\w+(?:[^s ]s|[^e ]ed)|an?|the|from|by|in|during)\b)"
    r"|\b(?:must|should) (?:not|never|always|only)\b|\b(?:mustn't|shouldn't)|必须|禁止|不要|不得|务必|切勿"
)
_DUTY = _words(
    r"\bmust\b|\bimportant (?:to|that)\b|\b(?:not|strongly|highly|is|it's|we) (?:recommend(?:ed)?|discouraged)\b"
    r"|\b(?:use|call|should)\b.{3,80}\b(?:instead|rather than)\b|\bdeprecated\b.*\buse\b"
    r"|\b(?:is|are) (?:not allowed|forbidden)"
    r"|\bnot (?:thread|fork)[- ]?safe\b|\b(?:unsafe|not safe|dangerous) to\b"
)
_ADVICE = _words(
    r"\bshould\b|\b(?:needs?|has|have) to\b|\bkeep in mind\b|\bbe aware\b"
    r"|\bwork ?around\b|\bcannot\b|^(?:use|keep|pass|call) "
)
_INVARIANT = _words(r"\bnever\b")
_FLAG = _words(
    r"(?:\W{1,3}\s*)?(warning|caution|important|danger|careful|gotcha|safety|security|note|nb|hack)\s*[:!]\s+"
)
_HARM = _words(
    r"\b(?:otherwise|or else|fail\w*|break\w*|crash\w*|bugs?|leak\w*|deadlock\w*|hangs?|race|corrupt\w*|silently"
    r"|work ?around|unsafe|insecure|dangerous|vulnerab\w+|attack\w*|careful|beware|(?:will|does|do) not work"
    r"|won't work|not (?:thread|fork)[- ]?safe|problems?)\b"
)
_REASON = _words(r"\b(?:because|since|so that|to (?:avoid|prevent|ensure))\b|, (?:so|as|or) ")
_CHOICE = _words(rf"{_CLAUSE}(?:always |should |must )?(?:use|prefer|call)\b|\binstead\b|\bdeprecated\b|\bto use\b")
_NAME = re.compile(r"`[^`]+`|\b\w+(?:_\w+|\(\))|\b[A-Z][a-z]+[A-Z]\w+")
_IMPERATIVE = _words(
    r"(?:(?:when|if|for|before|after|in|to)\b[^,]{3,90}, )?(?:please )?(?:use|run|keep|write|add|put|name|follow"
    r"|update|include|document|test|place|store|return|raise|log|wrap|pass|call|import|format|commit|rebase|squash"
    r"|sign|prefix|mark|pin|validate|handle|treat|check|regenerate|edit|define|declare|limit|leave|split|target|no"
    r"|only|every|all|each)\b"
)
_FILLER = _words(
    r"(?:(?:however|also|additionally|in addition|furthermore|finally|in general|generally|of course|but|and|again"
    r"|please note that|note that|remember that|notice that|that said),? )+"
)
_LEANS = _words(
    r"(?:this|that|these|those|it|its|it's|they|their|them|such|both|either|neither|otherwise|instead|then|so|thus"
    r"|therefore|hence|now|next|first|second|here|there|or|though|which|else|other|another|one|same|alternatively"
    r"|similarly|likewise|as (?:a result|such|in)|for (?:example|instance)|doing so|if (?:so|not)|because of)\b"
)
_EMPTY_IT = _words(
    r"\bit(?:'s| is) (?:\w+ ){0,2}(?:important|recommended|best|better|safe|unsafe|necessary|a \w+ idea)\b"
)
_POINTS = _words(
    r"\b(?:this|these|those|such an?|that (?:case|way|reason|point|function|method)|do(?:ing)? (?:so|that)"
    r"|the same way|here|(?:inside|in|into|each) one(?=\W*$)"
    r"|there(?! (?:is|are|was|were|will|may|can)\b)(?!'s))\b"
)
_OWN_THIS = _words(r"\bthis (?:project|repo(?:sitory)?|codebase|package|library)\b")
_EARLY_PRONOUN = _words(r"(?:[\w']+,? ){0,4}(?:it|they|them)\b")
_ELSEWHERE = _words(
    r"\b(?:above|below|following|as follows|like (?:this|so)|the (?:former|latter)|(?:this|the|our|next|previous)"
    r" (?:example|tutorial|section|page|guide|chapter|document\w*|snippet)|let's|mentioned|shown)\b"
)
_NOISE = _words(
    r"\b(?:copyright|licen[cs]e[ds]?|warrant(?:y|ies)|code of conduct|harass\w+|thanks?|welcome|feel free|sponsor\w*"
    r"|hesitate|worry|blazing\w*|awesome|amazing|love|enjoy|donat\w+|discord|todo|fixme|xxx|noqa|pylint|pragma"
    r"|never (?:happens?|again|been)|should(?:n't| not) happen|should (?:now )?(?:see|look)|check out|read more"
    r"|(?:read|check|consult)\b.{0,60}\b(?:documentation|docs)|to understand|should consider|be described"
    r"|for the moment)\b|^see\b"
    r"|\bI\b(?![/.])|[<{][/%{]|<(?:a|img|br|div|p)\b|\?$|[:;]-?\)"
)
_GOES_ON = _words(
    r"(?:otherwise|instead|doing so|if you do|(?:this|that|it|they) (?:\w+s|will|can|would|could|may|are))\b"
)


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    strength: float
    """3 and up for an order, 2 for a duty, 1 for advice; more with a reason, or a name from the code."""
    section: str


def sentences(text: str) -> list[str]:
    ends = [match.end() for match in _BREAK.finditer(text) if match[1]]
    parts = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [part for part in parts if part]


def force(sentence: str) -> int:
    """How firmly a sentence tells its reader what to do, from 0 to 3."""
    words = _CODE.sub("`x`", sentence).replace("\u2019", "'")
    if re.search(r"(?:not|n't|never|no) (?:need|have) to", words):
        return 0
    return 3 if _ORDER.search(words) else 2 if _DUTY.search(words) else int(bool(_ADVICE.search(words)))


def gives_reason(text: str) -> bool:
    return bool(_HARM.search(text) or _REASON.search(text))


def advises(text: str) -> bool:
    return bool(force(text) or gives_reason(text) or _FLAG.match(text) or _INVARIANT.search(text))


def is_imperative(sentence: str) -> bool:
    return _IMPERATIVE.match(sentence) is not None


def is_clean(text: str) -> bool:
    """Not small talk, legal text, markup, a fragment or a pointer to somewhere else on the page."""
    words = _CODE.sub("`x`", text)
    whole = text.count("`") % 2 == 0 and words.count("(") == words.count(")") and words.count('"') % 2 == 0
    return whole and not (_NOISE.search(words) or _ELSEWHERE.search(words))


def stands_alone(sentence: str, *, named: bool = False) -> bool:
    """`named` says that the lesson will name what "this" and "it" are, as that of a docstring does."""
    words = _OWN_THIS.sub("x", _EMPTY_IT.sub("x", _CODE.sub("x", sentence)))
    if named:
        words = re.sub(r"(?i)\bthis (?:function|method|class|module|property|decorator|object)\b", "x", words)
    return not (_LEANS.match(words) or _POINTS.search(words) or _EARLY_PRONOUN.match(words))


def trimmed(sentence: str) -> str:
    """Without the opening words that only tie it to the sentence before."""
    filler = _FILLER.match(sentence)
    rest = sentence[filler.end() :] if filler else sentence
    return rest[:1].upper() + rest[1:] if filler and re.match(r"[a-z']+[ ,]", rest) else rest


def section_of(text: str, *, warning: bool = False) -> str:
    if warning or _HARM.search(_CODE.sub("", text)):
        return PITFALLS
    calls = [name for name in _NAME.findall(text) if re.fullmatch(r"`?@?[\w.]+(\(.*\))?`?", name)]
    return APIS if (calls and _CHOICE.search(text)) or "deprecated" in text else RULES


def unflagged(text: str) -> tuple[str, bool]:
    """The text without an opening "Note:" or "WARNING:", and whether that was a warning."""
    flag = _FLAG.match(text)
    return (text[flag.end() :], flag[1].lower() not in ("note", "nb")) if flag else (text, False)


def statements(paragraph: str, *, named: bool = False, warning: bool = False) -> Iterator[Statement]:
    """Each rule, with the sentence before it if it leans on that, and the one after if that gives the reason."""
    paragraph, flagged = unflagged(paragraph)
    warning |= flagged
    parts = [trimmed(part) for part in sentences(paragraph)]
    free = 0
    for at, sentence in enumerate(parts):
        strength: float = max(force(sentence), 2 * (warning and at == 0), bool(_INVARIANT.search(sentence)))
        start = at if stands_alone(sentence, named=named) else at - 1
        if not strength or start < free or not stands_alone(parts[start], named=named):
            continue
        taken = parts[start : at + 1]
        for after in parts[at + 1 : at + 2]:
            explains = warning or _GOES_ON.match(after) or re.search(r"\binstead\W*$", after)
            if explains and is_clean(after) and _fits([*taken, after]):
                taken.append(after)
        if is_clean(sentence) and _fits(taken):
            free, text = start + len(taken), " ".join(taken)
            strength += (warning or gives_reason(text)) + 0.5 * bool(_NAME.search(text)) - 0.5 * (start < at)
            yield Statement(text, strength, section_of(text, warning=warning))


def _fits(parts: list[str]) -> bool:
    text = " ".join(parts)
    ended = re.search(r"(?<!\.)[.!\u3002\uff01][\"')]?$", text)
    return bool(ended) and len(text.encode()) >= 24 and len(text) <= MOST_CHARACTERS and is_clean(text)
