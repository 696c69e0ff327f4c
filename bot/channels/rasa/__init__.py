"""Loket as a Rasa custom action. `assistant/` is a minimal Rasa project that uses it as its fallback."""
