"""Ids and counts to numbers. Nothing here reads a file or knows of an engine."""
