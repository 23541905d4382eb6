"""The tables that can be downloaded. Each module makes one from a `Selection`."""
