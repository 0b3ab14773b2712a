from typing import Any

from rest_framework import exceptions, pagination, views
from rest_framework.response import Response

from apps.core.errors import AppError


class Paging(pagination.PageNumberPagination):
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 200


def handle_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, AppError):
        error = exceptions.ParseError(str(error))
    return views.exception_handler(error, context)
