"""What someone needs to know in the minute before sitting down with the person."""

from collections import Counter
from dataclasses import dataclass

from apps.events.models import Place
from apps.patients.models import Level, Patient, Person
from apps.patients.visibility import Audience, Role
from apps.reminiscence.cards import Card, cards_for
from apps.reminiscence.choices import enjoyed, resting
from apps.reminiscence.models import Profile, Session


@dataclass(frozen=True)
class Briefing:
    profile: Profile
    close: list[Person]
    departed: list[Person]
    never: list[str]
    resting: list[Card]
    enjoyed: list[Card]
    last_note: Session | None


def profile_of(patient: Patient) -> Profile:
    return Profile.objects.filter(patient=patient).first() or Profile(patient=patient)


def preferred_name_set(*, patient: Patient, name: str) -> None:
    Profile.objects.update_or_create(patient=patient, defaults={"preferred_name": name})


def briefing_for(patient: Patient) -> Briefing:
    """For carers alone: it names what is hidden, so that nobody brings it up."""
    people = list(Person.objects.filter(patient=patient, is_listed=True))
    places = Place.objects.filter(patient=patient, visibility=Level.NEVER, merged_into=None).exclude(name="")
    at_rest = resting(patient)
    liked = [key for key, _times in Counter(enjoyed(patient)).most_common() if key not in at_rest][:4]
    cards = cards_for([*liked, *sorted(at_rest)], Audience(patient, Role.COMPANY))
    return Briefing(
        profile=profile_of(patient),
        close=[one for one in people if one.relationship and not one.has_died and one.visibility != Level.NEVER][:6],
        departed=[one for one in people if one.has_died],
        never=[*(one.name for one in people if one.visibility == Level.NEVER), *(place.name for place in places)],
        resting=[card for card in cards if card.key in at_rest],
        enjoyed=[card for card in cards if card.key not in at_rest],
        last_note=Session.objects.filter(patient=patient).exclude(note="").first(),
    )
