"""The exceptions that users see. Each message names the cause and the remedy."""


class TreesimError(Exception):
    """A fault that the user can mend. Commands print it without a traceback."""


class ConfigError(TreesimError):
    """A setting is unknown, out of range or impossible on this machine."""


class DataError(TreesimError):
    """Pairs, labels or an input file cannot be used."""


class ModelError(TreesimError):
    """A saved model is missing, damaged or needs something that is not here."""


class ResourceError(TreesimError):
    """A data file, parser or lexicon is damaged or is not the expected one."""


class ResourceUnavailableError(ResourceError):
    """A data file, parser or lexicon is not on this machine and cannot be fetched."""
