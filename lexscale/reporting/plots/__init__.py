"""Numbers to matplotlib figures. Nothing here reads a table."""
