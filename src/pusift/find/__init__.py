"""`find` and `predict`: ranking an unlabeled set without test labels, and saved models."""
