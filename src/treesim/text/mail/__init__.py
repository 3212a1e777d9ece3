"""Tells what a mail says from its furniture: greeting, signature, notices and quoted replies."""
