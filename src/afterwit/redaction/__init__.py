"""Replacing secrets and personal data with placeholders. No I/O and only the standard library."""

from afterwit.redaction.redactor import Redactor, own_keys

__all__ = ["Redactor", "own_keys"]
