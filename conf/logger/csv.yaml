# Writes logs/metrics.csv in the run's folder.
name: csv
