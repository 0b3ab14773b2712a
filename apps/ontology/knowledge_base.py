"""A throwaway, in-memory OWL world over some records. SQL stays the truth; this is built, asked and closed."""

import io
from datetime import UTC, datetime
from typing import Any, Self
from uuid import UUID

from apps.ontology import names, triples
from apps.ontology.records import Records


class KnowledgeBase:
    """Use as `with KnowledgeBase(records) as knowledge: knowledge.select(...)`."""

    def __init__(self, records: Records) -> None:
        # owlready2 is slow to import, and most requests never need it.
        from owlready2 import World

        from apps.ontology.vocabulary import vocabulary_triples

        self.world = World()
        for iri, document in ((names.VOCABULARY, vocabulary_triples()), (names.INDIVIDUALS, triples.document(records))):
            self.world.get_ontology(iri).graph.parse(io.BytesIO(document), format="ntriples")
        self.world.graph.analyze()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        # owlready2 caches queries by world, which would keep every diary ever opened in memory.
        type(self.world)._prepare_sparql.cache_clear()
        self.world.close()

    def place_class(self, key: str) -> Any:
        """A place type as a query parameter."""
        return self.world[names.VOCABULARY + names.place_class_name(key)]

    def select(self, query: str, *parameters: Any) -> list[tuple[Any, ...]]:
        """Run a SELECT in which `rm:` is the vocabulary and ??1, ??2, … are the parameters.

        Parameters are bound, never pasted into the query. A UUID stands for the record with that id.
        In the rows, a record comes back as its id and a term of the vocabulary as its name.
        """
        from owlready2 import Thing, ThingClass  # Slow to import.

        bound = [self._parameter(parameter) for parameter in parameters]
        rows = self.world.sparql(f"PREFIX rm: <{names.VOCABULARY}>\n{query}", bound)
        return [tuple(cell.name if isinstance(cell, (Thing, ThingClass)) else cell for cell in row) for row in rows]

    def owl(self) -> bytes:
        """The vocabulary and the records as one RDF/XML document."""
        file = io.BytesIO()
        self.world.save(file, format="rdfxml")
        return file.getvalue()

    def _parameter(self, parameter: Any) -> Any:
        if isinstance(parameter, UUID):
            # An id that is not here stays text, which no link equals.
            return self.world[triples.individual_iri(parameter)] or str(parameter)
        return parameter.astimezone(UTC) if isinstance(parameter, datetime) else parameter
