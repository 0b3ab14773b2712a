from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.forms.renderers import TemplatesSetting
from django.forms.utils import flatatt
from django.http import HttpRequest, QueryDict
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _

from apps.core.dates import When, when_parse
from apps.core.errors import AppError


class FormRenderer(TemplatesSetting):
    form_template_name = "parts/form.html"
    field_template_name = "parts/field.html"


class DateInput(forms.DateInput):
    input_type = "date"

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__(attrs, format="%Y-%m-%d")


def time_field(label: Any, *, required: bool = False) -> forms.TimeField:
    return forms.TimeField(label=label, required=required, widget=forms.TimeInput({"type": "time"}, "%H:%M"))


class LongSelect(forms.Select):
    """Django renders a template for each option, which for 600 time zones takes longer than the rest of the page."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = _options(self.choices, "" if value is None else str(value))
        return format_html(
            '<select name="{}"{}>{}</select>', name, flatatt(self.build_attrs(self.attrs, attrs)), options
        )


def _options(choices: Any, chosen: str) -> SafeString:
    return mark_safe(
        "".join(
            f'<optgroup label="{escape(key)}">{_options(label, chosen)}</optgroup>'
            if isinstance(label, list | tuple)
            else f'<option value="{escape(key)}"{" selected" * (str(key) == chosen)}>{escape(label)}</option>'
            for key, label in choices
        )
    )


class WhenField(forms.CharField):
    """An approximate date, read in the active time zone. Left empty, it is unknown."""

    def __init__(self, **options: Any) -> None:
        hint = _("As near as you know: 3 May 1971, summer 1968, 1954 or the 1950s.")
        super().__init__(**{"required": False, "max_length": 60, "help_text": hint, **options})

    def clean(self, value: Any) -> When:
        try:
            return when_parse(super().clean(value))
        except AppError as error:
            raise ValidationError(str(error)) from error


def posted(request: HttpRequest, action: str = "") -> QueryDict | None:
    """A form's data, if it was sent. Where a page has several forms, each names its `action`."""
    sent = request.method == "POST" and action in ("", request.POST.get("action"))
    return request.POST if sent else None
