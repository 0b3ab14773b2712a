"""The admin's pages about the installation's health."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.archive import schedule
from apps.archive.models import BackupSchedule, Transfer
from apps.archive.status import checks
from apps.core.forms import posted
from apps.core.jobs import job_enqueue, job_retry
from apps.core.models import Job, Site
from apps.friendsourcing.models import Message
from apps.friendsourcing.parting import relative_revoke
from apps.patients.access import Request, admin_view
from apps.patients.links import link_revoke, open_links
from apps.patients.models import Patient


@admin_view
def status(request: Request) -> HttpResponse:
    failing = list(Job.objects.exclude(error="").order_by("-given_up", "due_at")[:50])
    names: dict[UUID | None, str] = dict(Patient.objects.values_list("id", "name"))
    links = open_links().select_related("patient", "person").order_by("patient__name", "created_at")
    context = {"checks": checks(), "failing": [(job, names.get(job.patient_id)) for job in failing], "links": links}
    return render(request, "archive/status.html", context)


@admin_view
@require_POST
def job_act(request: Request, job_id: UUID) -> HttpResponse:
    job = get_object_or_404(Job, id=job_id)
    if posted(request, "drop"):
        Job.objects.filter(id=job.id, lock=None).delete()
    else:
        job_retry(job=job)
    return redirect("archive:status")


@admin_view
@require_POST
def resume(request: Request) -> HttpResponse:
    """Ends the pause that follows a restore."""
    if not request.site.paused:
        return redirect("archive:status")
    unwanted = set(request.POST.getlist("revoke"))
    with transaction.atomic():
        for link in open_links():
            if str(link.id) in unwanted and link.person:
                relative_revoke(person=link.person)
            elif str(link.id) in unwanted:
                link_revoke(link=link)
        # The old installation may have sent these after the backup was made.
        owed = Message.objects.filter(state__in=[Message.State.WAITING, Message.State.SENDING])
        owed.update(state=Message.State.UNSURE, tried_at=F("created_at"))
        Site.objects.update(paused=False)
    messages.success(request, _("Links and channels work again."))
    return redirect("archive:status")


@admin_view
def backups(request: Request) -> HttpResponse:
    plan = BackupSchedule.load()
    if posted(request, "now"):
        job_enqueue("archive.back_up_now")
    elif posted(request, "toggle"):
        BackupSchedule.objects.update(is_on=not plan.is_on)
    elif posted(request, "delete"):
        schedule.backup_delete(request.POST.get("name", ""))
    elif posted(request, "take_in") and "file" in request.FILES:
        transfer = Transfer(carer=request.user)
        transfer.file.save(f"transfers/{transfer.id}.zip", request.FILES["file"], save=False)  # type: ignore[arg-type]
        with transaction.atomic():
            Transfer.objects.exclude(problem="").delete()
            transfer.save()
            job_enqueue("archive.take_in", key=str(transfer.id))
    else:
        context = {
            "plan": plan,
            "backups": schedule.backups(),
            "folder": settings.BACKUP_DIR,
            "is_beside_data": settings.BACKUP_DIR.is_relative_to(settings.DATA_DIR),
            "is_backing_up": Job.objects.filter(kind="archive.back_up_now", error="").exists(),
            "transfers": Transfer.objects.order_by("created_at"),
        }
        return render(request, "archive/backups.html", context)
    return redirect("archive:backups")
