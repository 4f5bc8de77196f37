"""The claim that a JSON document fits the published schema."""

import json
from pathlib import Path

PUBLISHED = Path(__file__).parents[3] / "docs" / "schema.json"


def valid(kind, *paths):
    """Validates each file as that kind of document of docs/schema.json."""
    # Only Debian's own Python has this module, and no other subject needs it.
    from jsonschema import Draft202012Validator

    schema = json.loads(PUBLISHED.read_text())
    Draft202012Validator.check_schema(schema)
    schema["$ref"] = f"#/$defs/{kind}"
    del schema["anyOf"]
    for path in paths:
        document = json.loads(Path(path).read_text(encoding="utf-8"))
        for error in Draft202012Validator(schema).iter_errors(document):
            yield f"{path}: at {list(error.path)}: {error.message[:300]}"
