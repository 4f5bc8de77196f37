"""The subjects of check.py. Each yields a message for every claim that is false."""
