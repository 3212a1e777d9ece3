"""From a memory's matches to translations that fit the new segments."""
