"""Processes, devices, progress, the console, locks and atomic writes."""
