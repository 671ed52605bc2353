collect_ignore = ["slow"]  # scripts/test-platforms names the folder, and so collects it.
