"""The sections of the report. Each queries its tables, and says what to draw and what was found."""
