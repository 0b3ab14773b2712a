from drf_spectacular.authentication import TokenScheme
from rest_framework import authentication, exceptions

from apps.core.tokens import row_in_token
from apps.patients.models import ApiToken, User


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        tokens = ApiToken.objects.select_related("user").filter(user__is_active=True)
        if token := row_in_token("api", key, tokens):
            return token.user, token
        raise exceptions.AuthenticationFailed("This token is not valid.")


class _TokenScheme(TokenScheme):  # Defining it adds the scheme to the OpenAPI document.
    target_class = "apps.patients.api_tokens.TokenAuthentication"
    priority = 1
