"""Which of several claims counts."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from apps.events.models import Claim, ClaimKind


class Testimony:
    """The standing claims about one subject. A carer's outranks all others; among equals, the latest wins."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        self.claims = sorted(claims, key=lambda claim: (claim.by_carer, claim.created_at, claim.id))

    def about(self, subject: Any) -> "Testimony":
        return Testimony(claim for claim in self.claims if claim.subject_id == subject.id)

    def all(self, *kinds: ClaimKind) -> list[Claim]:
        """Weakest first."""
        return [claim for claim in self.claims if claim.kind in kinds]

    def last(self, kind: ClaimKind) -> Claim | None:
        return next((claim for claim in reversed(self.claims) if claim.kind == kind), None)

    def dated(self) -> Claim | None:
        """Not knowing a date outranks nothing that is said after it, even when a carer did not know."""
        last = self.last(ClaimKind.TIME)
        if last is None or last.value["start"]:
            return last
        later = [one for one in self.all(ClaimKind.TIME) if one.value["start"] and one.created_at > last.created_at]
        return later[-1] if later else last

    def value(self, kind: ClaimKind, key: str, default: Any = None) -> Any:
        claim = self.last(kind)
        return claim.value[key] if claim else default

    def members(self, kind: ClaimKind, detected: Iterable[str] = ()) -> set[str]:
        present = dict.fromkeys(detected, True) | {
            claim.value["id"]: claim.value["present"] for claim in self.all(kind)
        }
        return {member for member, is_present in present.items() if is_present}

    def holds(self, *, sensitive: bool = False, since: Iterable[datetime] = ()) -> bool:
        """Whether it still waits for a carer's decision. Each moment in `since` counts as a hold placed then."""
        decisions = [claim.created_at for claim in self.all(ClaimKind.SHARE, ClaimKind.VISIBILITY) if claim.by_carer]
        holds = [claim.created_at for claim in self.all(ClaimKind.HOLD)] + list(since)
        if not decisions:
            return sensitive or bool(holds)
        return bool(holds) and max(holds) > max(decisions)
