"""Rate limits kept in the database, so that they hold across processes and restarts."""

from datetime import timedelta

from django.utils import timezone
from django.utils.crypto import salted_hmac

from apps.core.models import Attempt


def _bucket(name: str) -> str:
    # Names hold addresses and typed user names, which are sometimes passwords.
    return salted_hmac("throttle", name, algorithm="sha256").hexdigest()


def attempt_allow(name: str, *, limit: int, window_s: int) -> bool:
    """Counts an attempt and says whether it is within the limit. Refused attempts do not prolong the wait."""
    now = timezone.now()
    Attempt.objects.filter(expires_at__lte=now).delete()
    # Writing before counting keeps parallel attempts from all slipping under the limit.
    attempt = Attempt.objects.create(bucket=_bucket(name), expires_at=now + timedelta(seconds=window_s))
    if Attempt.objects.filter(bucket=attempt.bucket).count() <= limit:
        return True
    attempt.delete()
    return False


def attempts_forget(name: str) -> None:
    Attempt.objects.filter(bucket=_bucket(name)).delete()
