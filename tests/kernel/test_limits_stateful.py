"""The breaker, the bucket and the quota together, against a model, with calls that overlap."""

import asyncio
from collections import Counter

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from afterwit.kernel import ACTKernel, Clock, Quota, ToolUnavailableError

THRESHOLD, RECOVERY, RATE, CAPACITY, QUOTA, PERIOD = 2, 4, 0.5, 3, 3, 16
ERRORS = {"fault": RuntimeError(), "mistake": ValueError(), "unstarted": ToolUnavailableError(started=False)}
ENDINGS = st.sampled_from(["ok", "cancel", *ERRORS])


class Limits(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.loop = asyncio.new_event_loop()
        self.now = 0
        clock = Clock(now=lambda: self.now, wall=lambda: self.now)
        self.kernel = ACTKernel(10**8, 0, clock=clock, quota=Quota(QUOTA, PERIOD))
        self.kernel.register(
            self.held,
            failure_threshold=THRESHOLD,
            recovery_timeout=RECOVERY,
            rate_limit=RATE,
            capacity=CAPACITY,
        )
        self.flying = []
        self.tokens, self.used = CAPACITY, Counter()
        self.faults, self.opened_at, self.probing, self.era = 0, None, False, 0

    async def held(self, params):
        await params["verdict"]

    def state(self):
        if self.opened_at is None:
            return "closed"
        return "open" if self.now < self.opened_at + RECOVERY else "half-open"

    @rule(seconds=st.sampled_from([1, 2, 4]))
    def wait(self, seconds):
        self.now += seconds
        self.tokens = min(CAPACITY, self.tokens + seconds * RATE)

    @rule(caller=st.sampled_from(["ann", "bob"]))
    def start(self, caller):
        verdict, account = self.loop.create_future(), (caller, self.now // PERIOD)
        task = self.loop.create_task(self.kernel.adispatch("held", {"verdict": verdict}, caller=caller))
        self.loop.run_until_complete(asyncio.sleep(0))
        if self.state() == "open" or self.probing:
            assert task.result().error.code == "execution.circuit_open"
        elif self.tokens < 1 or self.used[account] >= QUOTA:
            assert task.result().error.code == "quota.exceeded"
        else:
            assert not task.done()
            self.tokens -= 1
            self.used[account] += 1
            self.probing = self.state() == "half-open"
            self.flying.append((task, verdict, account, "probe" if self.probing else self.era))

    @precondition(lambda self: self.flying)
    @rule(which=st.integers(0, 5), how=ENDINGS)
    def finish(self, which, how):
        task, verdict, account, era = self.flying.pop(which % len(self.flying))
        if how == "cancel":
            task.cancel()
        elif how == "ok":
            verdict.set_result(None)
        else:
            verdict.set_exception(ERRORS[how])
        self.loop.run_until_complete(asyncio.wait([task]))
        if how == "unstarted":
            self.tokens = min(CAPACITY, self.tokens + 1)
            self.used[account] -= 1
        if era == "probe":
            self.probing = False
        if era in ("probe", self.era) and how == "ok":
            self.faults, self.opened_at = 0, None
        elif era in ("probe", self.era) and how in ("fault", "unstarted"):
            self.faults += 1
            if self.faults >= THRESHOLD:
                self.opened_at, self.era = self.now, self.era + 1

    @rule(caller=st.sampled_from(["ann", "bob"]), endings=st.lists(ENDINGS, min_size=1, max_size=5))
    def burst(self, caller, endings):
        """Makes an open breaker and a spent limit common enough to explore."""
        for how in endings:
            before = len(self.flying)
            self.start(caller)
            if len(self.flying) > before:
                self.finish(before, how)

    @invariant()
    def agrees_with_the_model(self):
        health = self.kernel.health()["held"]
        assert (health.breaker_state, health.running) == (self.state(), len(self.flying))

    def teardown(self):
        while self.flying:
            self.finish(0, "ok")
        self.loop.close()


TestLimits = Limits.TestCase
TestLimits.settings = settings(stateful_step_count=40)
