"""Recall and episodes for agent frameworks."""
