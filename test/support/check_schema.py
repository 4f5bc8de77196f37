"""usage: check_schema.py KIND JSON...

Validates each file as that kind of document of docs/schema.json. It needs Debian's
python3-jsonschema.
"""

import json
import pathlib
import sys

from jsonschema import Draft202012Validator

PUBLISHED = pathlib.Path(__file__).parents[2] / "docs" / "schema.json"


def main(kind, *paths):
    schema = json.loads(PUBLISHED.read_text())
    Draft202012Validator.check_schema(schema)
    schema["$ref"] = f"#/$defs/{kind}"
    del schema["anyOf"]
    for path in paths:
        with open(path, encoding="utf-8") as file:
            for error in Draft202012Validator(schema).iter_errors(json.load(file)):
                sys.exit(f"{path}: at {list(error.path)}: {error.message[:300]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
