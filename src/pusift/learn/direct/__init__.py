"""Direct PU learners, which select no reliable negatives."""
