"""Editing, reviewing and exchanging lessons."""
