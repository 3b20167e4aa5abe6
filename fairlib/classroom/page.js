// Draws what mirror.py sends, with the class names that ipywidgets would give it. It follows assistant.js.
const KINDS = { HTML: "widget-html", Button: "jupyter-button", Text: "widget-text", VBox: "widget-box widget-vbox", Box: "widget-box" };
const main = document.querySelector("main");
let socket;
let drawn = new Map(); // by widget: its element, its last state, and how to end or answer an assistant

function send(id, key) {
  const typed = Object.fromEntries([...document.querySelectorAll("input")].map((box) => [box.name, box.value]));
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ id, key, typed }));
}

function create({ id, kind, description }) {
  const el = document.createElement({ Button: "button", Text: "label" }[kind] ?? "div");
  const part = { el, was: {} };
  if (kind === "Button") el.onclick = () => send(id);
  if (kind === "Text") el.append(description, Object.assign(document.createElement("input"), { name: id }));
  if (kind === "Any") {
    const model = { send: (key) => send(id, key), on: (_, listener) => (part.answered = listener) };
    part.end = render({ model, el });
  }
  return part;
}

function draw(node, kept) {
  const part = drawn.get(node.id) ?? create(node);
  const { el, was } = part;
  kept.set(node.id, part);
  part.was = node;
  if (!was.id) el.className = ["jupyter-widgets", KINDS[node.kind], ...node.classes].join(" ");
  if (node.button_style) el.classList.add(`mod-${node.button_style}`);
  if (node.hidden !== was.hidden) el.style.display = node.hidden ? "none" : "";
  if (node.kind === "HTML" && node.value !== was.value) el.innerHTML = node.value;
  if (node.kind === "Button" && node.description !== was.description) el.textContent = node.description;
  if (node.disabled !== was.disabled) el.disabled = node.disabled;
  const children = node.children.map((child) => draw(child, kept));
  if (children.some((child, i) => child !== el.children[i]) || children.length < was.children?.length)
    el.replaceChildren(...children);
  return el;
}

// Ends the screen's assistants, and puts some words in its place.
function tell(words) {
  for (const part of drawn.values()) part.end?.();
  drawn = new Map();
  main.innerHTML = words;
  main.querySelector("button")?.focus();
}

function show(screen) {
  const kept = new Map();
  const el = draw(screen, kept);
  if (!el.isConnected) main.replaceChildren(el);
  for (const [key, part] of drawn) if (!kept.has(key)) part.end?.();
  drawn = kept;
}

// The address says who was at this tab, since another may have given the browser a new name.
// A tab's history outlasts a reload.
function address() {
  const url = new URL(`screen${location.search}`, location.href.replace("http", "ws"));
  if (history.state) url.searchParams.set("name", history.state.name);
  return url;
}

function connect() {
  socket = new WebSocket(address());
  socket.onclose = () => {
    if (!drawn.size) tell(document.querySelector("template").innerHTML); // a screen has its own warning
    setTimeout(connect, 2000); // as when a phone wakes; the screen comes back as it was
  };
  socket.onmessage = ({ data }) => {
    const { id, screen, name, notice } = JSON.parse(data);
    if (screen) show(screen);
    if (screen && name !== history.state?.name) history.replaceState({ name }, "");
    if (notice) {
      socket.onclose = null;
      tell(notice);
    }
    drawn.get(id)?.answered?.();
  };
}
connect();
