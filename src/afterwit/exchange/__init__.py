"""Playbooks as files: JSON that `ace-agents` also reads, and the ACE paper's text."""

from afterwit.exchange.entries import Entry
from afterwit.exchange.files import read_playbook, read_text

__all__ = ["Entry", "read_playbook", "read_text"]
