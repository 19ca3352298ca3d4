"""How well the patterns tell a lasting rule from a request for one task, with no model.

    python -m benchmarks.corrections

A line of the two files is a message to a coding agent: `+` if it states a lasting rule, else `-`. They are
model-written and model-labelled. Do not fit the patterns to `held_out.txt`.
"""

from collections import Counter
from pathlib import Path

from afterwit.coding.corrections import corrections

FATES = ("Goes live", "Waits in review", "Not kept")


def fate(message):
    found = corrections(message, follows=True)
    return FATES[0 if any(item.lasting for item in found) else 1 if found else 2]


def main():
    print(f"| Set | Messages | {' | '.join(FATES)} |\n|---|---|---|---|---|")
    for name in ("tuning", "held_out"):
        lines = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
        for sign, kind in (("+", "lasting rules"), ("-", "others")):
            counts = Counter(fate(line[2:]) for line in lines if line[0] == sign)
            cells = [name.replace("_", " ").capitalize(), f"{counts.total()} {kind}", *(counts[each] for each in FATES)]
            print(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main()
