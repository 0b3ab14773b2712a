from django.utils.translation import gettext as _

from apps.archive.schedule import KEPT_FOR, backups
from apps.friendsourcing.models import Message
from apps.friendsourcing.public_posts import LIVE_STATES
from apps.patients.models import Patient, Person


def what_remains(patient: Patient, person: Person | None) -> list[str]:
    """What erasing cannot reach, in words."""
    holding = [backup for backup in backups() if backup.made_at > (person or patient).created_at]
    remains = []
    if holding:
        text = _(
            "Automatic backups that hold it: %(count)s. Each goes within %(days)s days while daily backups continue, "
            "or at once if an admin deletes it."
        )
        remains.append(text % {"count": len(holding), "days": KEPT_FOR.days})
    remains.append(_("Backups, archives and printouts that someone has saved elsewhere."))
    remains.append(_("Messages already sent by e-mail, Telegram or another messenger."))
    posts = Message.objects.filter(patient=patient, channel="facebook", state__in=LIVE_STATES).count()
    if posts and person:
        remains.append(_("Whatever they wrote on the Facebook Page."))
    elif posts:
        text = _("Posts on the Facebook Page: %(count)s. They are taken down within minutes if it is still connected.")
        remains.append(text % {"count": posts})
    if person:
        remains.append(_("Their name or face in other people’s stories, photos and calendars."))
    return remains
