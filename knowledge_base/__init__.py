"""What is stored: entries, articles, the chat log, their tables and their file formats."""
