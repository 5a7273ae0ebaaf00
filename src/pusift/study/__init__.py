"""The study: its schema, the kinds of data set, the plan of jobs and the report."""
