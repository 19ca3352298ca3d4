"""What was withheld from an episode, and the evidence that follows."""
