"""The live dashboard. It only reads: its controls post to rooms.live."""
