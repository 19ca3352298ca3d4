"""Naming, configuring and checking a project."""
