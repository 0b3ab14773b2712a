from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.forms import posted
from apps.patients import accounts
from apps.patients.access import Request, admin_view, patients_of
from apps.patients.audit import audit_access_change
from apps.patients.forms.accounts import StaffForm
from apps.patients.models import Invitation, Patient, Person, User


@admin_view
def staff(request: Request) -> HttpResponse:
    context = {
        "users": User.objects.filter(is_active=True).order_by("name").prefetch_related("patients"),
        "invitations": Invitation.objects.filter(expires_at__gt=timezone.now()).order_by("created_at"),
    }
    return render(request, "patients/staff.html", context)


@admin_view
def staff_invite(request: Request) -> HttpResponse:
    real = list(Patient.objects.filter(is_demo=False)[:2])
    form = StaffForm(posted(request), initial={"patients": real if len(real) == 1 else []})
    if form.is_valid():
        return redirect("patients:staff_invitation", accounts.invitation_create(**form.cleaned_data).id)
    return render(request, "patients/staff_edit.html", {"form": form})


@admin_view
def relative_promote(request: Request, person_id: UUID) -> HttpResponse:
    """Makes a relative a carer of their own resident, and of nobody else."""
    person = get_object_or_404(Person, id=person_id, is_listed=True, has_died=False)
    if request.method != "POST":
        return redirect("patients:admin_staff")
    invitation = accounts.invitation_create(name=person.name, person=person, patients=[person.patient])
    return redirect("patients:staff_invitation", invitation.id)


@admin_view
def staff_invitation(request: Request, invitation_id: UUID) -> HttpResponse:
    invitation = get_object_or_404(Invitation, id=invitation_id)
    if posted(request, "cancel"):
        invitation.delete()
        messages.success(request, _("That link no longer works."))
        return redirect("patients:admin_staff")
    context = {"invitation": invitation, "url": accounts.invitation_url(invitation)}
    return render(request, "patients/staff_invitation.html", context)


@admin_view
def staff_edit(request: Request, user_id: UUID) -> HttpResponse:
    user = get_object_or_404(User, id=user_id, is_active=True)
    if posted(request, "reset"):
        # Whoever holds that link can sign in as them.
        reset = {"carer": user.name, "action": "reset"}
        audit_access_change(by=request.user, route="patients:staff_edit", patients=patients_of(user), **reset)
        return redirect("patients:staff_invitation", accounts.password_reset_invite(user=user).id)
    initial = {"name": user.name, "units": user.units, "patients": user.patients.all(), "is_admin": user.is_admin}
    form = StaffForm(posted(request, "save"), initial=initial)
    leaving = posted(request, "remove")
    # So that the site always keeps an admin.
    if user == request.user and (leaving or (form.is_valid() and not form.cleaned_data["is_admin"])):
        raise AppError(_("You cannot remove yourself as an admin. Ask another admin to do it."))
    if leaving:
        accounts.user_remove(by=request.user, user=user)
        messages.success(request, _("%(name)s can no longer sign in.") % {"name": user.name})
    elif form.is_valid():
        accounts.user_assign(by=request.user, user=user, **form.cleaned_data)
        messages.success(request, _("Saved."))
    else:
        return render(request, "patients/staff_edit.html", {"form": form, "member": user})
    return redirect("patients:admin_staff")
