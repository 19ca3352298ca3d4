"""Prompt templates: their variables, their locked passages, and how two of them differ."""

from afterwit.prompts.changes import diff, similarity
from afterwit.prompts.templates import check_slug, check_template, render, variables

__all__ = ["check_slug", "check_template", "diff", "render", "similarity", "variables"]
