# One exponent for each book in a folder. Every key is a flag of "lexscale analyze", and flags win.
# Relative paths start from the working directory.
paths:
  - books
corpus: books
group-by: file
segment-length: 5620
warehouse: lexscale-warehouse
