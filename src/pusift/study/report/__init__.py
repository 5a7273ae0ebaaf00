"""The report sections on the data, features and scores of a study."""
