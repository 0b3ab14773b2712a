class AppError(Exception):
    """A refusal whose message is fit to show to the user: it names the cause and, if it can, the remedy."""
