"""Episodes: searching, recording, reflecting and erasing."""
