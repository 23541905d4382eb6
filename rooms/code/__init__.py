"""Running programs from a room or by the API."""
