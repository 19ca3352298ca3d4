"""Replacing secrets and personal data with placeholders. No I/O and only the standard library."""

from afterwit.redaction.redactor import Redactor

__all__ = ["Redactor"]
