"""Reading a typed reply, in English or Portuguese. What is in doubt matches nothing and goes to a carer."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rapidfuzz.distance import OSA

from apps.core.text import plain

# A longer text is a story, in which a place or a name may be mentioned for any reason.
MAX_WORDS = 40


def _set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


LINKING = _set("the a an at in on of to and with o os as um uma no na nos nas em de da do das dos ao e com")
FILLER = LINKING | _set(
    "it its that thats this is was were we he she they there went go been had for also too just only both our my her "
    "his think i im sure pretty definitely yes oh hi hello thanks her him them course plus "
    "foi era eram fomos foram esteve estava estavam estive estivemos la acho que sim isso esse essa tambem so ele ela "
    "meu minha ola obrigado obrigada claro"
)
DOUBT = _set(
    "not never wasnt werent isnt didnt dont couldnt cant without except neither nor or maybe perhaps "
    "nao nunca nem sem exceto ou talvez"
)
HEDGES = _set("maybe perhaps probably possibly guess think might talvez provavelmente acho penso creio parece")
BOUNDS = _set("before after until since antes depois ate desde")
MYSELF = _set("me myself eu comigo mim")
NUMBER = re.compile(r"(?:(?:option|number|no|nr|n|opcao|numero|a|o|its|e) )*(\d{1,2})")
DONT_KNOW = re.compile(
    r"(?:(?:sorry|desculpa|desculpe|i|im|eu|really|have) )*"
    r"(?:(?:dont|do not|cant|cannot) (?:know|remember|recall|say)|no idea|no clue|not sure|dunno|idk"
    r"|nao (?:sei|me lembro|faco ideia|tenho a certeza)|sei la)(?: sorry| desculpa| desculpe)?"
)
ALONE = re.compile(
    r"(?:(?:he|she|they|was|were|went|foi|estava|ele|ela) )*"
    r"(?:alone|nobody|no one|noone|on (?:his|her|their) own|by (?:himself|herself)|ninguem|sozinh[oa])"
)
YES = re.compile(r"(?:yes|yeah|yep|y|correct|sim|claro|certo)(?: it did| it happened| aconteceu| foi)?")
NO = re.compile(r"(?:no|nope|n|nao)(?: it didnt| it did not| aconteceu| foi)?")


def words(text: str) -> list[str]:
    """Lower case, without accents, apostrophes or punctuation."""
    return re.findall(r"[^\W_]+", re.sub("['’]", "", plain(text)))


def bare(text: str) -> str:
    return " ".join(words(text))


def says_dont_know(text: str) -> bool:
    return bool(DONT_KNOW.fullmatch(bare(text)))


def says_unsure(text: str) -> bool:
    return "?" in text or bool(HEDGES.intersection(words(text)) or DONT_KNOW.search(bare(text)))


def says_alone(text: str) -> bool:
    return bool(ALONE.fullmatch(bare(text)))


def match_yes_no(text: str) -> bool | None:
    said = bare(text) or {"👍": "yes", "👎": "no"}.get(text.strip()[:1], "")
    return True if YES.fullmatch(said) else False if NO.fullmatch(said) else None


def match_number(text: str, count: int) -> int | None:
    """The index meant by "2", "#2" or "option 2"."""
    found = NUMBER.fullmatch(bare(text))
    return int(found[1]) - 1 if found and 1 <= int(found[1]) <= count else None


def _likeness(typed: str, known: str) -> float:
    """1 for the same word, a little less for a slip of the finger, else 0."""
    if typed == known:
        return 1
    slips = 0 if max(len(typed), len(known)) < 5 or typed.isdigit() else 1 if len(known) < 9 else 2
    return 0.8 if OSA.distance(typed, known, score_cutoff=slips) <= slips else 0


def _is_doubtful(text: str, typed: Sequence[str], names: Sequence[Sequence[str]]) -> bool:
    in_names = {word for name in names for word in name}
    return len(typed) > MAX_WORDS or "?" in text or bool(DOUBT.intersection(typed) - in_names)


def match_choice(text: str, choices: Sequence[str]) -> int | None:
    """The one choice that the text names, by its number, its whole name, or a part that no other shares."""
    typed, names = words(text), [words(choice) for choice in choices]
    if typed and names.count(typed) == 1 and "?" not in text:
        return names.index(typed)
    if (numbered := match_number(text, len(choices))) is not None:
        return numbered
    if _is_doubtful(text, typed, names):
        return None
    whole, partial = {}, []
    for index, name in enumerate(names):
        telling = [word for word in name if word not in LINKING] or name
        found = [max((_likeness(word, known) for word in typed), default=0) for known in telling]
        extra = [w for w in typed if w not in FILLER and not w.isdigit() and not any(_likeness(w, k) for k in name)]
        # "The bakery next to Café Central" and "Café Nicola" are not Café Central.
        if extra or not any(found):
            continue
        if all(found):
            whole[index] = sum(found)
        else:
            partial.append(index)
    best = [index for index, score in whole.items() if score == max(whole.values())] or partial
    return best[0] if len(best) == 1 else None


def split_names(text: str) -> list[str]:
    return [name.strip() for name in re.split(r"(?i)[,;&\n]| and | e ", text) if words(name)]


@dataclass(frozen=True)
class PeopleMatch:
    people: tuple[Any, ...] = ()
    # False when the text says more than was understood, so that a carer should read it.
    is_complete: bool = False


def match_people(text: str, names: Mapping[Any, str], author: Hashable | None = None) -> PeopleMatch:
    """The known people whom the text names. A first name that two of them share names neither."""
    typed = words(text)
    known = {key: [word for word in words(name) if word not in LINKING] for key, name in names.items()}
    if _is_doubtful(text, typed, list(known.values())):
        return PeopleMatch()
    # "Ana's neighbour" is not Ana.
    if re.search(r"\w['’]s\s+\w", re.sub(r"(?i)\b(it|that|he|she)['’]s", "", text)):
        return PeopleMatch()
    people: list[Hashable] = []
    is_complete, at = True, 0
    while at < len(typed):
        runs = {key: _name_run(typed, at, name) for key, name in known.items()}
        length, score = max(runs.values(), default=(0, 0))
        fitting = [key for key, run in runs.items() if length and run == (length, score)]
        # Nor is "a vizinha da Ana".
        is_owner = at > 0 and typed[at - 1] in ("of", "de", "da", "do")
        if len(fitting) == 1 and not is_owner:
            people.append(fitting[0])
        elif author is not None and (typed[at] in MYSELF or typed[at : at + 2] in (["i", "was"], ["i"])):
            people.append(author)
        elif typed[at] not in FILLER:
            is_complete = False
        at += max(length, 1)
    return PeopleMatch(tuple(dict.fromkeys(people)), is_complete and bool(people))


def _name_run(typed: Sequence[str], start: int, name: Sequence[str]) -> tuple[int, float]:
    """How many typed words from `start` spell out this name's words in order, and how closely."""
    length, score, remaining = 0, 0.0, iter(name)
    for word in typed[start:]:
        likeness = next((found for known in remaining if (found := _name_likeness(word, known))), 0)
        if not likeness:
            break
        length, score = length + 1, score + likeness
    return length, score


def _name_likeness(typed: str, known: str) -> float:
    # Mário is not a slip for Maria, nor Paulo for Paula, nor Daniela for Daniel.
    is_other_name = typed != known and typed.rstrip("ao") == known.rstrip("ao")
    return 0 if is_other_name or (typed in FILLER and typed != known) else _likeness(typed, known)
