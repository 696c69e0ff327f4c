"""What is worked out from each article alone, and kept on disk so that an edit analyses only what changed."""
