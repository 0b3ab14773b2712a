from django.utils.translation import gettext_lazy as _

from apps.questions.kinds.who import Who


class Pictured(Who):
    name = "pictured"
    wording = _("Who is in this picture?")
    weight = 0.7
    for_events = False
    for_pictures = True
    query = """
        SELECT DISTINCT ?event WHERE {
            ?event rm:hasMedia ?picture .
            ?picture a rm:Photo .
            FILTER NOT EXISTS { ?event rm:hasPerson ?person }
        }"""
