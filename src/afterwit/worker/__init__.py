"""Background jobs, on DBOS."""
