"""Chores for people who work on clipdown: checks, benchmarks and training."""
