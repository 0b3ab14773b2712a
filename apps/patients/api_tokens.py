from django.db.models import QuerySet
from drf_spectacular.authentication import TokenScheme
from rest_framework import authentication, exceptions

from apps.core.tokens import row_in_token
from apps.patients.models import ApiToken, User


def valid_api_tokens() -> QuerySet[ApiToken]:
    return ApiToken.objects.filter(user__is_active=True)


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        if token := row_in_token("api", key, valid_api_tokens().select_related("user")):
            return token.user, token
        raise exceptions.AuthenticationFailed("This token is not valid.")


class _TokenScheme(TokenScheme):  # Defining it adds the scheme to the OpenAPI document.
    target_class = "apps.patients.api_tokens.TokenAuthentication"
    priority = 1
