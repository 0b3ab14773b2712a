"""Requests generated from the OpenAPI schema, valid and not, never end in a server error."""

import json
import os

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema
from hypothesis import Phase, given, settings, strategies
from schemathesis import GenerationMode

from tests.world import ROUTES, plant


@pytest.fixture
def _one_connection():
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_the_schema_is_valid_complete_and_made_without_guessing(client, db):
    GENERATOR_STATS.reset()
    schema = client.get("/api/v1/schema/?format=json").json()
    validate_schema(schema)
    assert not GENERATOR_STATS
    assert len(schema["paths"]) == sum(route.name.startswith("api:") for route in ROUTES)


@pytest.mark.usefixtures("_one_connection")
def test_no_generated_request_breaks_the_server(patient, carer):
    carer.is_admin = True
    carer.save()
    world, statuses = plant(patient), set()
    headers = {"Authorization": f"Bearer {carer.api_tokens.create(label='fuzz').token}"}
    schema = schemathesis.openapi.from_dict(
        json.loads(json.dumps(SchemaGenerator().get_schema(public=True), default=str))
    )
    schema.app = WSGIHandler()

    @settings(max_examples=int(os.environ.get("REMEMBERME_FUZZ_EXAMPLES", 8)), phases=[Phase.generate])
    @given(data=strategies.data())
    def attempt(cases, data):
        case = data.draw(cases)
        with transaction.atomic():
            response = case.call(headers=headers)
            transaction.set_rollback(True)
        statuses.add(response.status_code)
        assert response.status_code < 500, case.as_curl_command()

    for operation in (result.ok() for result in schema.get_all_operations()):
        # Real ids, or nearly every request would stop at a 404.
        ids = {parameter.name: str(world[parameter.name]) for parameter in operation.path_parameters}
        takes_body = len(operation.body) > 0
        for mode in GenerationMode if takes_body else [GenerationMode.POSITIVE]:
            attempt(operation.as_strategy(generation_mode=mode, path_parameters=ids))
    assert {200, 201, 400} <= statuses
