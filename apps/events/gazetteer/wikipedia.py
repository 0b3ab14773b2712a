"""A public place's summary from Wikipedia, and its picture and credit from Wikimedia Commons."""

import html
import io
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlsplit

from django.conf import settings
from django.utils.html import strip_tags
from rapidfuzz import fuzz

from apps.core.errors import AppError
from apps.core.text import plain
from apps.events.gazetteer.web import LookupFailed, fetch, fetch_json
from apps.media.algorithms.facts import read_facts

PICTURE_SIDE = 500  # one of the widths that Wikimedia keeps ready
_SEARCH_RADIUS_M = 1200  # reaches every corner of a position rounded to two decimals
_SAME_TITLE = 90


@dataclass(frozen=True, slots=True)
class Picture:
    jpeg: bytes
    artist: str
    licence: str
    url: str


@dataclass(frozen=True, slots=True)
class Article:
    title: str
    summary: str
    language: str
    url: str
    picture: Picture | None


def find_article(*, name: str, lat: float, lon: float, language: str, tagged: str = "") -> Article | None:
    """`tagged` is the map's own link, such as "fi:Ateneum". A neighbour's article is worse than none."""
    try:
        title = _tagged_title(tagged, language) or _nearby_title(name, lat, lon, language)
        return _article(title, language) if title else None
    except (LookupError, TypeError, AttributeError) as error:
        raise LookupFailed("the reply had an unknown shape") from error


def _ask(url: str, **query: Any) -> dict[str, Any]:
    return fetch_json(url, query={"action": "query", "format": "json", "formatversion": 2, **query})["query"]


def _page(language: str, title: str, **query: Any) -> dict[str, Any]:
    return _ask(settings.WIKIPEDIA_URL.format(language=language), titles=title, redirects=1, **query)["pages"][0]


def _tagged_title(tagged: str, language: str) -> str | None:
    # Anyone can edit the map, and the language becomes part of a host name.
    if not (match := re.fullmatch(r"([a-z]{2,3}):([^|]+)", tagged)):
        return None
    if match[1] == language:
        return match[2]
    links = _page(match[1], match[2], prop="langlinks", lllang=language).get("langlinks")
    return links[0]["title"] if links else None


def _nearby_title(name: str, lat: float, lon: float, language: str) -> str | None:
    search = {"list": "geosearch", "gscoord": f"{lat:.2f}|{lon:.2f}", "gsradius": _SEARCH_RADIUS_M, "gslimit": 500}
    for page in _ask(settings.WIKIPEDIA_URL.format(language=language), **search)["geosearch"]:
        if fuzz.token_sort_ratio(plain(re.split(r" \(|, ", page["title"])[0]), plain(name)) >= _SAME_TITLE:
            return page["title"]
    return None


def _article(title: str, language: str) -> Article | None:
    wanted = {"prop": "extracts|pageimages", "exintro": 1, "explaintext": 1, "exsentences": 3, "piprop": "name"}
    page = _page(language, title, **wanted, pilicense="free")
    if not page.get("extract"):
        return None
    url = f"https://{language}.wikipedia.org/wiki/{quote(page['title'].replace(' ', '_'))}"
    picture = _picture(page["pageimage"]) if page.get("pageimage") else None
    return Article(page["title"][:255], page["extract"][:1200], language, url, picture)


def _picture(file_name: str) -> Picture | None:
    """None unless it can be credited."""
    from apps.media.algorithms.pictures import open_picture, picture_copies  # Pillow is slow to load.

    wanted = {"prop": "imageinfo", "iiprop": "url|extmetadata", "iiurlwidth": PICTURE_SIDE}
    [about, *_] = _ask(settings.COMMONS_URL, titles=f"File:{file_name}", **wanted)["pages"][0].get("imageinfo", [{}])
    texts = (about.get("extmetadata", {}).get(key, {}).get("value", "") for key in ("Artist", "LicenseShortName"))
    artist, licence = (html.unescape(strip_tags(text)).strip()[:200] for text in texts)
    source = about.get("thumburl", "")
    trusted = ("https://upload.wikimedia.org/", "{0.scheme}://{0.netloc}/".format(urlsplit(settings.COMMONS_URL)))
    if not (artist and licence and source.startswith(trusted)):
        return None
    file = io.BytesIO(fetch(source))
    try:
        [jpeg] = picture_copies(open_picture(file, read_facts(file, "").format), [PICTURE_SIDE])
    except AppError:
        return None
    return Picture(jpeg, artist, licence, f"https://commons.wikimedia.org/wiki/File:{quote(file_name)}")
