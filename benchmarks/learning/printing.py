"""How the benchmarks show progress and scores."""

import sys


def progress(stage, done, total):
    if done and (done % 50 == 0 or done == total):
        print(f"{stage}: {done} of {total}", file=sys.stderr)


def interval(estimate):
    return f"{estimate.mean:.1%} ({estimate.low:.0%} to {estimate.high:.0%})"
