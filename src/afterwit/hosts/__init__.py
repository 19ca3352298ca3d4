"""Coding agents' hooks: installing them, answering them, and learning in the background.

A tool call's hook has a few times Python's own start-up. So what it imports avoids pathlib, typing and dataclasses.
"""
