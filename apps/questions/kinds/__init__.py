from apps.questions.kinds import happened, photo, pictured, story, when, where, who
from apps.questions.kinds.base import Choice, Kind, Reading, Reply, Value

KINDS: dict[str, Kind] = {
    kind.name: kind
    for kind in (
        where.Where(),
        who.Who(),
        photo.Photo(),
        happened.Happened(),
        story.Story(),
        when.WhenTaken(),
        pictured.Pictured(),
    )
}

__all__ = ["KINDS", "Choice", "Kind", "Reading", "Reply", "Value"]
