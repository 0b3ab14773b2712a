"""Which rows are a patient's, and which of them travel in their archive."""

from typing import Any
from uuid import UUID

from apps.core.fields import EncryptedTextField

# Ways in, and work in hand, belong to the installation.
STAY_BEHIND = {"patients.Link", "ingestion.Device", "ingestion.UploadPart", "media.Copy", "archive.Export"}
PATIENT, USER = "patients.Patient", "patients.User"


def travelling_models(registry: Any) -> list[Any]:
    """The patient's own model first. A row travels only if everything that it cannot do without does."""

    def travels(model: Any) -> bool:
        if model._meta.label == PATIENT:
            return True
        owned = model._meta.auto_created or any(
            field.name == "patient" and not field.null for field in relations(model)
        )
        needed = (field.related_model for field in relations(model) if not field.null)
        return bool(owned) and model._meta.label not in STAY_BEHIND and all(map(travels, needed))

    models = filter(travels, registry.get_models(include_auto_created=True))
    return sorted(models, key=lambda model: model._meta.label != PATIENT)


def relations(model: Any) -> list[Any]:
    return [field for field in model._meta.concrete_fields if field.is_relation]


def rows_of_patient(model: Any, patient_id: UUID) -> Any:
    if model._meta.label == PATIENT:
        return model._base_manager.filter(id=patient_id)
    owner = f"{relations(model)[0].name}__patient" if model._meta.auto_created else "patient"
    return model._base_manager.filter(**{owner: patient_id})


def blanks(model: Any, models: list[Any]) -> dict[str, Any]:
    """Values that replace a row's secrets, and its references to what stays behind."""
    kept = {USER, *(one._meta.label for one in models)}
    secrets = {field.attname: "" for field in model._meta.concrete_fields if isinstance(field, EncryptedTextField)}
    return secrets | {f.attname: None for f in relations(model) if f.related_model._meta.label not in kept}
