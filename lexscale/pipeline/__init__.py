"""Ingest, count and fit, written once against an engine."""
