"""How long an experiment is likely to take, said before it starts."""

import math
from dataclasses import dataclass

from afterwit.experiments.plan import Plan, check_range
from afterwit.stats.canary import MIXTURE_COST, users_needed

USUAL_MEAN = 0.7
USUAL_DISCORDANCE = 0.2
LARGE_LOSS = 0.2


@dataclass(frozen=True, slots=True)
class Outlook:
    gain: float
    """The true gain that is supposed, as a share of the metric's range."""
    users: int
    """Scored users until that gain is proven."""
    users_to_catch_harm: int
    """The same for a loss of a fifth of the range."""
    daily_users: float | None
    days: float | None
    """None when the traffic is unknown."""
    in_time: bool | None

    def __str__(self) -> str:
        text = f"Proving a gain of {100 * self.gain:g} points is likely to take about {self.users:,} scored users"
        if self.days is None:
            text += "; there is no recent feedback to say how many days that is"
        else:
            text += f": {self.days:,.1f} days at {self.daily_users:,.0f} a day"
        text += ", so it will probably end undecided" * (self.in_time is False)
        return (
            f"{text}. A loss of {100 * LARGE_LOSS:g} points would show after about {self.users_to_catch_harm:,} users."
        )


def outlook(plan: Plan, gain: float | None, mean: float | None, daily_users: float | None) -> Outlook:
    """`mean` is the baseline's score so far. The gain supposed by default is 5 points, or 4 above the threshold."""
    gain = max(0.05, plan.improvement_threshold + 0.04) if gain is None else gain
    check_range("expected_gain", gain, plan.improvement_threshold + 0.001, 1.04)
    if daily_users is not None:
        check_range("daily_users", daily_users, 0.001)
    gap, mean = gain - plan.improvement_threshold, USUAL_MEAN if mean is None else mean
    if plan.shadow:
        price = 2 * USUAL_DISCORDANCE * (math.log(1 / plan.alpha) + MIXTURE_COST)
        users, harm = max(plan.min_sample_size, math.ceil(price / gap**2)), math.ceil(price / LARGE_LOSS**2)
    else:
        users = max(users_needed(plan.shares, plan.ramp_after, mean, gap, plan.alpha), _users_to_fill(plan))
        harm = users_needed(plan.shares[:1], 0, mean, LARGE_LOSS, plan.alpha / len(plan.metrics))
    days = users / daily_users + (0 if plan.shadow else plan.window_hours / 24) if daily_users else None
    return Outlook(gain, users, harm, daily_users, days, None if days is None else days <= plan.max_days)


def _users_to_fill(plan: Plan) -> int:
    """Until the smaller arm has its least sample."""
    left, users = plan.min_sample_size, 0.0
    for stage, share in enumerate(plan.shares, 1):
        taken = left if stage == len(plan.shares) else min(left, plan.ramp_after)
        left, users = left - taken, users + taken / min(share, 1 - share)
    return math.ceil(users)
