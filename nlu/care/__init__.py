"""Notices what the base cannot settle: danger to life, violence, a request for a person, and personal records."""
