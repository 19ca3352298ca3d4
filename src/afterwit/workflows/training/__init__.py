"""Learning from a table, and answering with the playbook."""
