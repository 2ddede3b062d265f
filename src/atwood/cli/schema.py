"""`atwood schema`."""

from atwood.cli.output import write


def schema() -> None:
    """Print the JSON Schema of scene files."""
    from atwood.scene.json_schema import json_schema

    write(json_schema())
