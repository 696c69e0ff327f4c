"""Helps staff to announce: notices a rush of missed questions, and shows what an announcement would cover."""
