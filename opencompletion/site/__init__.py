"""The administrators' pages: settings, status, model usage and the audit log."""
