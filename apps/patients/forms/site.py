import re
from urllib.parse import urlsplit

from django import forms
from django.utils.translation import gettext_lazy as _

# Strict, because the host goes into the content security policy.
TILE_TEMPLATE = re.compile(r"https?://(\{s\}\.)?[a-zA-Z0-9.-]+(:\d+)?/[\w{}/.?=&@%~+-]*")


class PublicAddressForm(forms.Form):
    public_url = forms.URLField(
        label=_("Public address"),
        help_text=_("Leave it empty to stop using one."),
        required=False,
        max_length=200,
        assume_scheme="https",
    )

    def clean_public_url(self) -> str:
        if not self.cleaned_data["public_url"]:
            return ""
        url = urlsplit(self.cleaned_data["public_url"])
        if url.scheme != "https":
            raise forms.ValidationError(_("It must begin with https://, or others could read the diary on its way."))
        if url.path.strip("/") or url.query or url.username:
            raise forms.ValidationError(_("Give only the first part, such as https://diary.example.org."))
        return f"https://{url.netloc.lower()}"


class OwnTilesForm(forms.Form):
    tiles_url = forms.CharField(
        label=_("Tile address"), help_text="https://tiles.example.org/{z}/{x}/{y}.png", max_length=300
    )
    tiles_attribution = forms.CharField(label=_("Credit to show on the map"), max_length=100, required=False)

    def clean_tiles_url(self) -> str:
        url = self.cleaned_data["tiles_url"]
        if not TILE_TEMPLATE.fullmatch(url) or not all(part in url for part in ("{z}", "{x}", "y}")):
            raise forms.ValidationError(_("It must be a web address with {z}, {x} and {y} in it."))
        return url
