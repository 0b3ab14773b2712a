import unicodedata


def plain(text: str) -> str:
    """Without case, accents or extra spaces, for comparing what people type."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join("".join(letter for letter in letters if not unicodedata.combining(letter)).split())
