"""What is on its way in and out of a channel. Any number of processes may share it."""
