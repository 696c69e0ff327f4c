"""Q&A files: `reading` takes any of them in, and `writing` puts the base out."""
