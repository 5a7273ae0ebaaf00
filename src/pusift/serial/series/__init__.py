"""The series kind: readers, feature extraction and report section."""
