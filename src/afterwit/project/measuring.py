"""The methods of `Project` that say whether it helps, and why an answer came about."""

from afterwit.impact.report import Impact
from afterwit.project.opening import Opened
from afterwit.project.twins import awaitable, blocking
from afterwit.workflows.autopilot.events import Turn
from afterwit.workflows.experiments import impact
from afterwit.workflows.experiments.impact import FALSE_DISCOVERY_RATE, WINDOW_HOURS
from afterwit.workflows.views import why
from afterwit.workflows.views.why import Story


class Measuring(Opened):
    def impact(
        self,
        *,
        false_discovery_rate: float = FALSE_DISCOVERY_RATE,
        window_hours: float = WINDOW_HOURS,
        retire: bool = False,
    ) -> Impact:
        """What the playbook and each lesson do to outcomes, from the tasks that the setting `measure` randomised.

        A score is waited for `window_hours`. Harmful lessons retire as feedback comes in, or at once with `retire`.
        """
        return impact.impact(self._workspace, false_discovery_rate, window_hours, retire=retire)

    def why(self, episode: str) -> Story:
        """The prompts, lessons, model and tool calls behind an answer. Give an episode's id, or your own key."""
        return why.why(self._workspace, episode)

    async def aautopilot(self) -> Turn:
        """Take one turn of the unattended loop: study failures, replay candidates, and start or settle canaries.

        It needs the setting `autopilot`. Call it as often as you like, from any process; a team server does so itself.
        """
        from afterwit.workflows.autopilot import loop as autopilot

        return await autopilot.turn(self._workspace)

    autopilot = blocking(aautopilot)
    aimpact = awaitable(impact)
    awhy = awaitable(why)
