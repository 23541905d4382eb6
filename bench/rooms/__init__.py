"""Benchmarks of live rooms: a real server, a mock model and real WebSocket clients."""
