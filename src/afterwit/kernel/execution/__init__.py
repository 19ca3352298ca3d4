"""Running a function against a deadline: inline, on a thread, as a task or in a process."""
