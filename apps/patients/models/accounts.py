from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models

from apps.core.fields import EncryptedTextField
from apps.core.models import Row
from apps.core.tokens import token_for


class User(Row, AbstractBaseUser):
    """An admin, a carer, or both."""

    username = models.CharField(max_length=254, unique=True)
    name = models.CharField(max_length=100)
    email = models.EmailField(blank=True)
    is_admin = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    # Staff care for every resident of these units.
    units = models.JSONField(default=list)
    totp_secret = EncryptedTextField(blank=True)
    totp_last_step = models.BigIntegerField(default=0)

    USERNAME_FIELD = "username"
    objects = BaseUserManager()

    def __str__(self) -> str:
        return self.name


class Invitation(Row):
    """A one-time link that makes an account, or, given `user`, sets that account's password."""

    name = models.CharField(max_length=100, blank=True)
    is_admin = models.BooleanField(default=False)
    patients = models.ManyToManyField("patients.Patient", related_name="invitations")
    units = models.JSONField(default=list)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    person = models.ForeignKey("patients.Person", models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()

    @property
    def token(self) -> str:
        return token_for("invitation", self.id)


class ApiToken(Row):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    label = models.CharField(max_length=100)

    @property
    def token(self) -> str:
        return token_for("api", self.id)
