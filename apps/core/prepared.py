"""Conditions that are turned into SQL once. Building a deeply nested one costs Django more than running it."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import BooleanField, Expression, F, Field, Func, Model, Q

Sql = tuple[str, tuple[Any, ...]]


class Blank(Expression):
    """Stands in a prepared condition for a value that each use supplies. None matches nothing."""

    def __init__(self, name: str, field: Field) -> None:
        super().__init__(output_field=field)
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> Sql:
        return "%s", (self,)


class Prepared(Func):
    """Whether a row of `model` meets `condition(case)`, which must depend on nothing but `case` and its blanks."""

    output_field = BooleanField()

    def __init__(self, model: type[Model], condition: Callable[[Any], Q], case: Any, values: Mapping[str, Any]) -> None:
        super().__init__(F("pk"))
        self.statement, self.values = (model, condition, case), values

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **kwargs: Any) -> Sql:
        matching, params = _compiled(*self.statement)
        row_id, _none = compiler.compile(self.source_expressions[0])
        filled = tuple(
            one.output_field.get_db_prep_value(self.values[one.name], connection) if isinstance(one, Blank) else one
            for one in params
        )
        # The inner SELECT keeps its aliases from shadowing the row's. Both databases flatten it into a look-up by key.
        return f"EXISTS (SELECT 1 FROM ({matching}) AS matching WHERE matching.id = {row_id})", filled


@cache
def _compiled(model: type[Model], condition: Callable[[Any], Q], case: Any) -> Sql:
    rows = model._default_manager.filter(condition(case)).order_by().values("id")
    return rows.query.get_compiler(connection=connection).as_sql()
