"""Bytes to token ids: sources, formats, boilerplate and tokenizers."""
