"""From text to a decision: normalising, features, models, the RVM, the matcher and its confidence."""
