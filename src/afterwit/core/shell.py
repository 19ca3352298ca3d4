"""The commands that a shell line would run. A hook reads this at every tool call, so it imports nothing."""

_WRAPPERS = frozenset("sudo doas env time nohup nice command exec xargs timeout if then elif else while do ! {".split())
_VALUED = frozenset("-u -g -n -k -s -I -P -C".split())
"""Options of the wrappers that take the next word."""
_SHELLS = frozenset("sh bash zsh dash".split())
_MOST_NESTING = 8


def commands(line: str, depth: int = 0) -> list[list[str]]:
    """The words of each command. One inside `sudo`, `python -m` or `sh -c` is given as well as its wrapper."""
    found = []
    for words in _split(_without_documents(line)):
        for _ in range(_MOST_NESTING):
            start = next((place for place, word in enumerate(words) if not _assigns(word)), len(words))
            if not (words := words[start:]):
                break
            found.append(words)
            name = program(words[0])
            if name in _SHELLS and len(words) > 2 and words[1][:1] == "-" and words[1][-1] == "c":
                found += commands(words[2], depth + 1) if depth < _MOST_NESTING else []
            words = _wrapped(name, words[1:])
    return found


def program(word: str) -> str:
    """`/usr/bin/pip3` is pip."""
    name = word.rpartition("/")[2]
    return plain if (plain := name.rstrip("0123456789.")) in ("python", "pip") else name


def _wrapped(name: str, arguments: list[str]) -> list[str]:
    if name == "python" and arguments[:1] == ["-m"]:
        return arguments[1:]
    if name not in _WRAPPERS or (name == "command" and arguments[:1] in (["-v"], ["-V"])):
        return []
    place = 0
    while place < len(arguments) and (arguments[place][:1] == "-" or arguments[place][:1].isdigit()):
        place += 2 if arguments[place] in _VALUED and (name, arguments[place]) != ("sudo", "-n") else 1
    return arguments[place:]


def _assigns(word: str) -> bool:
    name, sign, _ = word.partition("=")
    return bool(sign) and name.isidentifier()


def _without_documents(text: str) -> str:
    """A here-document is data, and often a commit message that names commands."""
    if "<<" not in text:
        return text
    kept, end = [], None
    for line in text.split("\n"):
        if end is not None:
            end = None if line.strip() == end else end
            continue
        kept.append(line)
        after = line.partition("<<")[2].removeprefix("-").split()
        if after and (name := after[0].strip("'\"\\")).isidentifier():
            end = name
    return "\n".join(kept)


def _split(line: str) -> list[list[str]]:
    """Unlike `shlex`, this is quick to import, and takes a line whose quotes do not close."""
    found: list[list[str]] = [[]]
    word: list[str] = []
    quote, escaped, comment = "", False, False
    for letter in line + "\n":
        if comment and letter != "\n":
            continue
        comment = False
        if escaped:
            escaped = False
            word += letter if letter != "\n" else ""
        elif letter == "\\" and quote != "'":
            escaped = True
        elif quote:
            quote = "" if letter == quote else quote
            word += letter if quote else ""
        elif letter in "'\"":
            quote = letter
            word.append("")
        elif letter == "#" and not word:
            comment = True
        elif letter in " \t\r\n;&|()`" and not (letter == "&" and word[-1:] == [">"]):
            found[-1] += ["".join(word)] if word else []
            found += [] if letter in " \t\r" else [[]]
            word = []
        else:
            word.append(letter)
    return [words for words in found if words]
