"""What is stored: the shard format, the table schemas and the folder that holds both."""
