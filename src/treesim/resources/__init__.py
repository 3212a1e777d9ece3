"""Finding, downloading and caching files."""
