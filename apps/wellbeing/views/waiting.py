from django.http import HttpResponse


def wait_response(is_busy: bool) -> HttpResponse:
    """For a page that polls while a job runs: it reloads when the job is done."""
    return HttpResponse(status=204, headers={} if is_busy else {"HX-Refresh": "true"})
