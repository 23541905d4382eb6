"""Benchmarks, and the mock model server that they and the tests use."""
