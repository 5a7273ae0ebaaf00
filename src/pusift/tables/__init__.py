"""The table kind of data set: reading files, and encoding columns as numeric features."""
