"""The scaling laws of language, from one book to a web crawl."""

__version__ = "0.1.0"
