"""A router for each part of the dashboard. A page calls and renders; an action calls a method of `Project`."""
