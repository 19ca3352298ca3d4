"""Learning lessons from cases. `loop.py` is the whole loop; each role has a file beside it."""
