"""What answers are made from: entries, articles, synonyms and preferences, with their history and search."""
