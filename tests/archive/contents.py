from django.apps import apps
from django.core.files.storage import default_storage

from apps.archive.backup import kept_models
from apps.archive.files import files_under
from apps.core.models import Site


def every_row():
    models = (model for model in kept_models(apps) if model is not Site)
    return {model._meta.label: list(model._base_manager.order_by("pk").values()) for model in models}


def every_file():
    return {name: default_storage.open(name).read() for name in files_under("patients")}
