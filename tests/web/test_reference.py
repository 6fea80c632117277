"""The API's reference. The `page` fixture fails a test in which anything is loaded from outside."""

from playwright.sync_api import expect


def test_the_reference_has_every_route_and_no_script(page, server):
    reply = page.goto(f"{server.url}/docs")
    assert "default-src 'none'" in reply.headers["content-security-policy"]
    expect(page.locator("script")).to_have_count(0)
    paths = server.get("/openapi.json")["paths"]
    routes = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    assert routes <= set(page.locator("main h3").all_text_contents())
    links = page.eval_on_selector_all("a[href^='#']", "links => links.map(link => link.hash.slice(1))")
    assert set(links) <= set(page.eval_on_selector_all("[id]", "parts => parts.map(part => part.id)"))

    page.get_by_role("link", name="POST /v1/search", exact=True).click()
    search = page.locator("#search")
    expect(search).to_be_in_viewport()
    expect(search.locator("pre").first).to_contain_text(f"curl {server.url}/v1/search --json '{{")
    expect(search.get_by_role("row").filter(has_text="per_document")).to_contain_text("integer or null")
