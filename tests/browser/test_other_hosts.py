"""A host that is neither JupyterLab nor the room, such as an editor, may show several panels in one page."""

from playwright.sync_api import expect

from fairlib.pages import asset

PANEL = '<div class="fl-panel"><button class="fl-key-f">Fair</button><div class="helper"></div></div>'
# The kernel is busy, so it answers nothing.
HOST = """
window.sent = [];
document.querySelectorAll(".helper").forEach((el, i) =>
  render({ el, model: { send: (key) => sent.push([i, key]), on: () => {} } }));
"""


def test_a_key_answers_only_the_panel_in_focus_and_a_busy_kernel_is_no_dead_server(browser):
    page = browser.new_page()
    page.clock.install()
    script = str(asset("fairlib.widgets", "assistant.js")).replace("export default { render };", HOST)
    page.set_content(f"{PANEL}{PANEL}<script>{script}</script>")
    page.keyboard.press("f")
    page.clock.run_for(20_000)
    assert page.evaluate("sent") == []
    page.locator("button").last.focus()
    page.keyboard.press("f")
    page.clock.run_for(20_000)
    assert page.evaluate("sent") == [[1, "f"]]
    expect(page.locator(".fl-lost").first).to_be_empty()
    expect(page.locator(".fl-lost").last).to_contain_text("If it is busy with another cell")
    page.close()
