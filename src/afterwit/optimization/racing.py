"""Candidates meet the same rows in blocks, and those that fall behind stop."""

from collections.abc import Sequence

from afterwit.core.cases import Case
from afterwit.optimization.bench import Bench

BLOCK = 8
HOPELESS, CLEAR = 2.0, 3.0
"""Rows behind the leader, and ahead of it. A race only selects: a mistake here proves nothing."""


async def race(
    bench: Bench, leader: str, entrants: Sequence[str], rows: Sequence[Case], *, prefer_short: bool
) -> tuple[str | None, dict[str, int]]:
    """The last one running, and how many rows each met. After each block the worse half stops."""
    running, met = list(entrants), dict.fromkeys(entrants, 0)
    for start in range(0, len(rows), BLOCK):
        if not running:
            break
        so_far = rows[: start + BLOCK]
        await bench.run([leader, *running], so_far, "Racing")
        met |= dict.fromkeys(running, len(so_far))
        leads = {text: bench.lead(text, leader, so_far) for text in running}
        running.sort(key=lambda text: (-leads[text], len(text) * prefer_short))
        running = [text for text in running[: (len(running) + 1) // 2] if leads[text] > -HOPELESS]
        if len(running) == 1 and leads[running[0]] >= CLEAR:
            break
    return next(iter(running), None), met
