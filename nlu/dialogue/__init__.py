"""Reading a whole message in its conversation: danger, follow-ups, several questions and requests for staff."""
