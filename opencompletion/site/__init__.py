"""The settings page and the audit log."""
