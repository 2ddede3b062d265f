"""The validation page, built from a report and nothing else."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from atwood.base.errors import AtwoodError
from atwood.validation.report import Report


def render(report: Report) -> str:
    """One self-contained HTML document. There is none unless every check passed."""
    if not report.passed:
        raise AtwoodError(f"there is no validation page unless every check passes: {report.summary()}")
    templates = Environment(loader=PackageLoader("atwood.pages"), autoescape=True, undefined=StrictUndefined)
    return templates.get_template("validation.html").render(report=report)
