"""The series and panel kinds of data set, whose records are ordered in time."""
