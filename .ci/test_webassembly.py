"""Serves the site that ATWOOD_SITE names as plain files, and runs every benchmark in it, as a reader would."""

import os
import re
from pathlib import Path

from browser import chromium  # noqa: F401
from playwright.sync_api import expect
from static_host import Host

from atwood.validation.topics import BENCHMARKS


def test_every_benchmark_passes_under_webassembly(chromium):  # noqa: F811
    site = Path(os.environ["ATWOOD_SITE"])
    files = {file.relative_to(site).as_posix(): file.read_bytes() for file in site.rglob("*") if file.is_file()}
    with Host(files) as host, chromium.new_context() as context:
        page = context.new_page()
        page.goto(host.link + "validation.html")
        page.get_by_role("button", name="Run them in this browser").click()
        expect(page.get_by_role("status")).to_have_text(re.compile("have run|did not finish"), timeout=1_200_000)
        assert page.locator("#rerun li").all_inner_texts() == []
        checks = page.locator(".log li").count()
        expect(page.get_by_role("status")).to_contain_text(
            f"{len(BENCHMARKS)} benchmarks have run: {checks} checks passed"
        )
