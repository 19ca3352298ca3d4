"""Searching without opening the store: importing SQLAlchemy takes longer than the whole search."""
