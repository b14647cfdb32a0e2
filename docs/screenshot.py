"""Remake view.png: `python docs/screenshot.py`. It needs playwright, and Chromium on the PATH."""

import shutil
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import sync_playwright

import infostatus
from infostatus.formats.html import write

DOCS = Path(__file__).parent
ARTICLE = DOCS.parent / "examples" / "article.txt"

document = replace(infostatus.tag(ARTICLE.read_text("utf-8")), id=ARTICLE.name)
anchored = [
    index
    for index, mention in enumerate(document.mentions)
    if any(link.type == "bridging" for link in mention.links)
]
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 940, "height": 300}, device_scale_factor=2)
    page.set_content("".join(write([document])))
    page.set_viewport_size({"width": 940, "height": page.evaluate("document.body.scrollHeight")})
    page.locator(".m").nth(anchored[0] if anchored else 0).dispatch_event("click")
    page.screenshot(path=DOCS / "view.png")
