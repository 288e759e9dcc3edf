"""Validates specs against a JSON Schema.

Usage: validate.py SCHEMA SPECS, where SPECS holds a JSON list of YAML texts.
Prints a list with each spec's first error, or null.
"""

import json
import sys
from pathlib import Path

import jsonschema
import yaml


def load(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        return yaml.safe_load(text)


def main() -> None:
    schema, specs = (json.loads(Path(path).read_bytes()) for path in sys.argv[1:])
    draft = jsonschema.validators.validator_for(schema, default=None)
    draft.check_schema(schema)
    validator = draft(schema)
    errors = (next(validator.iter_errors(load(spec)), None) for spec in specs)
    json.dump([error and f"{error.json_path}: {error.message}" for error in errors], sys.stdout)


if __name__ == "__main__":
    main()
