"""A demonstration class of simulated learners."""
