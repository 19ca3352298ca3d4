"""The prompt optimiser on your own backend, in the shape of autoresearcher-shonku. See docs/prompts.md."""

from afterwit.experiments import Metric
from afterwit.optimization.analyser import Analysis
from afterwit.optimization.online import Clock, Decision, RestoreError
from afterwit.optimization.online import OnlineConfig as AutoResearcherConfig
from afterwit.optimization.optimiser import Proposal
from afterwit.research.agents import AgentResult, ExperimentManagerAgent, PromptAnalyzerAgent, PromptOptimizerAgent
from afterwit.research.orchestrator import AutoResearcherAgent, Research
from afterwit.research.session import LLMConfig, ToolSpec

__all__ = [
    "AgentResult",
    "Analysis",
    "AutoResearcherAgent",
    "AutoResearcherConfig",
    "Clock",
    "Decision",
    "ExperimentManagerAgent",
    "LLMConfig",
    "Metric",
    "PromptAnalyzerAgent",
    "PromptOptimizerAgent",
    "Proposal",
    "Research",
    "RestoreError",
    "ToolSpec",
]
