"""Comparisons on live traffic."""
