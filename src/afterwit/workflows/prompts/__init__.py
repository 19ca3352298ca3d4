"""Keeping, serving and optimising prompts."""
