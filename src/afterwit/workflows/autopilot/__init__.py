"""The unattended loop. Start at `loop.py`."""
