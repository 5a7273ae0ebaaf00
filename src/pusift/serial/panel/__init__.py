"""The panel kind: transactions by account, rolling features and fraud alarms."""
