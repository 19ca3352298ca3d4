"""Does the playbook help? Withholding lessons at random, and reading the outcomes. Importing it loads nothing."""
