"""PU learners."""
