"""What the estimates show: the audit, reconciliation, change, and where to act."""
