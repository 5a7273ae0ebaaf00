"""The text data set kind: reads sources in any supported format into one table of documents."""
