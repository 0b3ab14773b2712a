import logging
import traceback


def describe_failure(error: BaseException) -> str:
    """Where it failed, without the exception's own words, which may quote a token or a position."""
    return "".join(traceback.format_tb(error.__traceback__)) + type(error).__qualname__


def is_news(record: logging.LogRecord) -> bool:
    """A 503 is our own "not now", which a paused screen would otherwise have logged every few seconds."""
    return getattr(record, "status_code", None) != 503


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage()
        if request := getattr(record, "request", None):
            # The route's pattern stands for the path, which may be a private link.
            match = getattr(request, "resolver_match", None)
            message = f"{getattr(record, 'status_code', '')} on /{match.route if match else '…'}"
        elif record.name == "waitress":
            message = str(record.msg)
        if record.exc_info and record.exc_info[1]:
            message += "\n" + describe_failure(record.exc_info[1])
        return f"{self.formatTime(record)} {record.levelname} {record.name}: {message}"
