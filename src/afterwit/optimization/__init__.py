"""The search for a better prompt. `loop.py` is the whole of it in outline."""
