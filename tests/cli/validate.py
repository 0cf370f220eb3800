"""validate.py SCHEMA: prints "valid" or "invalid" for each line of standard input.

SCHEMA is a file of docs/schemas, such as answer.json or answer.json#/$defs/tdm.
"""

import json
import pathlib
import sys

from jsonschema import Draft202012Validator, RefResolver

folder = pathlib.Path(__file__).parents[2] / "docs" / "schemas"
schemas = {path.name: json.loads(path.read_text()) for path in folder.glob("*.json")}
for schema in schemas.values():
    Draft202012Validator.check_schema(schema)
validator = Draft202012Validator({"$ref": sys.argv[1]}, resolver=RefResolver("", {}, store=schemas))
for line in sys.stdin:
    print("valid" if validator.is_valid(json.loads(line)) else "invalid")
