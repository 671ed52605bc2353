"""The report: figures and an HTML page, made from the tables alone."""
