"""Two-step learners: select reliable negatives (RN) from U, then fit a classifier."""
