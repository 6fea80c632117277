"""The web page's views in a real browser."""

import shutil
from collections.abc import Iterator

from playwright.sync_api import sync_playwright

WATCH = """window.busyUntil = 0;
new PerformanceObserver((tasks) => {
  for (const task of tasks.getEntries()) window.busyUntil = task.startTime + task.duration;
}).observe({ type: "longtask" });"""
SETTLED = "Math.max(busyUntil, ...performance.getEntriesByType('resource').map((entry) => entry.responseEnd))"


def time_views(url: str, views: dict[str, str]) -> Iterator[tuple[str, float]]:
    """For each, the seconds from opening it with an empty cache until its last request and long task have ended."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        for name, route in views.items():
            page = browser.new_page(viewport={"width": 1400, "height": 900})
            page.add_init_script(WATCH)
            page.goto(f"{url}/#/{route}", wait_until="networkidle", timeout=0)
            yield f"View: {name}", page.evaluate(SETTLED) / 1000
            page.close()
