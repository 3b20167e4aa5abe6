// Adds to the ordinary widgets around it. Without it they still work, by mouse and by Tab.
const PATIENCE = 6000; // milliseconds to wait for the server
const PATIENCE_FOR_A_FILE = 90000; // a whole class may ask for its reports at once
const LOST =
  "The server is not answering, so clicks may not be recorded. All earlier answers are saved. " +
  "If this message stays, make sure that the server is running, and reload the page.";
const WAITING =
  "The kernel has not answered yet. If it is busy with another cell, your click is taken afterwards. " +
  "If it has been restarted, run this cell again.";

function assist(panel, model, el, signal) {
  const alone = Boolean(panel.closest(".fl-alone")); // the panel is the page, as only the room's page says
  el.innerHTML = '<p class="fl-lost" role="alert"></p><p class="fl-unseen" role="status"></p>';
  const [lost, spoken] = el.children;
  const on = (target, event, act, capture) => target.addEventListener(event, act, { signal, capture });
  const own = (selector) =>
    [...panel.querySelectorAll(selector)].filter((each) => each.closest(".fl-panel") === panel);
  const put = (node, name, value) => node.getAttribute(name) !== value && node.setAttribute(name, value);

  let waiting;
  let [sent, done, busyUntil] = [0, 0, 0]; // counts of messages, which the server answers in order
  let pressed; // what was last clicked
  const downloading = () => pressed?.matches(".fl-downloads > button");
  const ask = (key = "", patience = PATIENCE) => {
    waiting ??= setTimeout(() => (lost.textContent = alone ? LOST : WAITING), patience);
    sent++;
    model.send(key);
  };
  const showIfBusy = () => panel.classList.toggle("fl-busy", done < busyUntil);
  const work = (key, patience) => (ask(key, patience), (busyUntil = sent), showIfBusy());
  model.on("msg:custom", () => {
    clearTimeout(waiting);
    done = lost.textContent ? sent : Math.min(done + 1, sent); // a lost connection has swallowed some
    [waiting, lost.textContent] = [undefined, ""];
    showIfBusy();
  });
  // While the screen shows that it is busy, a press would answer a question that nobody has seen.
  const tooSoon = (event) => done < busyUntil && own("[class*=fl-key-]").includes(event.target);
  // The first half of a double click can move another button under the pointer.
  const strayed = (event) => event.detail > 1 && event.target !== pressed;
  const admit = (event) => (tooSoon(event) || strayed(event) ? event.stopPropagation() : (pressed = event.target));
  on(panel, "click", admit, true);
  on(panel, "click", ({ target }) => {
    if (target.closest("button")?.closest(".fl-panel") !== panel) return;
    if (target.closest(".fl-picks")) ask(); // choosing a card brings no new question
    else work("", downloading() ? PATIENCE_FOR_A_FILE : PATIENCE);
    follow();
  });

  // Completes a press, once what it asked for is there. Another view of the same screen does nothing.
  let offered;
  const follow = () => {
    if (pressed?.matches(".fl-unfold")) own(".fl-changes")[0]?.scrollIntoView({ block: "nearest" });
    const [link] = own(".fl-downloads a");
    const isNew = link !== offered;
    offered = link;
    if (link && isNew && downloading()) link.click();
  };

  panel.tabIndex = -1;
  // JupyterLab would take the plain keys for its own. It keeps its other shortcuts, such as Ctrl+S.
  const isPlain = (event) => !(event.ctrlKey || event.metaKey || event.altKey);
  on(window, "keydown", (event) => panel.toggleAttribute("data-lm-suppress-shortcuts", isPlain(event)), true);
  on(alone ? document : panel, "keydown", (event) => {
    if (!isPlain(event) || event.target.matches("input, select")) return;
    const key = event.key.toLowerCase();
    const button = /^[a-z]$/.test(key) && own(`.fl-key-${key}`)[0];
    if (button || (event.repeat && key === "enter")) event.preventDefault();
    if (button && button.offsetParent && !button.disabled && !event.repeat && done >= busyUntil) work(key);
  });

  // A text box keeps its keydown to itself. By keyup it has sent what was typed.
  on(panel, "keyup", (event) => event.key === "Enter" && event.target.matches("input") && own(".fl-submit")[0]?.click());

  const pulse = alone && !panel.parentElement.closest(".fl-panel") && setInterval(ask, PATIENCE);

  let turn, focused;
  on(panel, "focusin", (event) => (focused = event.target));
  on(document, "pointerdown", (event) => panel.contains(event.target) || (focused = undefined));
  const describe = () => {
    const picks = own(".fl-picks > button");
    own(".fl-card").forEach((card, i) => {
      if (!picks[i]) return;
      for (const name of ["aria-label", "title"]) put(picks[i], name, card.dataset.label);
      put(picks[i], "aria-pressed", String(card.classList.contains("fl-chosen")));
    });
    for (const button of own("button[class*=fl-key-]"))
      put(button, "aria-keyshortcuts", button.className.match(/fl-key-(.)/)[1].toUpperCase());

    const news = [...own(".fl-message"), ...own(".fl-speak")].map((node) => node.textContent).join(" ");
    if (spoken.textContent !== news) spoken.textContent = news;
    const heading = panel.querySelector("h3"); // which may be that of a screen inside this one
    if (heading && focused && (!focused.offsetParent || focused.disabled)) {
      heading.tabIndex = -1; // the button has gone, and the keyboard must not be left nowhere
      heading.focus({ preventScroll: true });
    }
    if (heading && turn && turn !== heading.textContent) heading.scrollIntoView({ block: "nearest" });
    turn = heading?.textContent;
    follow();
  };
  const changes = new MutationObserver(describe);
  changes.observe(panel, { childList: true, subtree: true, attributeFilter: ["disabled", "style"] });
  describe();
  signal.onabort = () => (changes.disconnect(), clearInterval(pulse), clearTimeout(waiting));
}

function render({ model, el }) {
  const end = new AbortController();
  const whenPlaced = () => {
    const panel = el.isConnected && el.closest(".fl-panel");
    if (panel) assist(panel, model, el, end.signal);
    else if (!end.signal.aborted) setTimeout(whenPlaced, 20);
  };
  whenPlaced();
  return () => end.abort();
}

export default { render };
