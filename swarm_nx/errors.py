"""The error that users see."""


class InputError(ValueError):
    """The input cannot be used. The message gives the place, the value and the remedy."""
