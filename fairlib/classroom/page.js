// Draws what mirror.py sends, with the class names that ipywidgets would give it. It follows assistant.js.
const KINDS = { HTML: "widget-html", Button: "jupyter-button", Text: "widget-text", VBox: "widget-box widget-vbox", Box: "widget-box" };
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

function connect() {
  socket = new WebSocket(new URL(`screen${location.search}`, location.href.replace("http", "ws")));
  socket.onclose = () => setTimeout(connect, 2000); // as when a phone wakes; the screen comes back as it was
  socket.onmessage = ({ data }) => {
    const { id, screen } = JSON.parse(data);
    if (screen) {
      const kept = new Map();
      const el = draw(screen, kept);
      if (!el.isConnected) document.querySelector("main").replaceChildren(el);
      for (const [key, part] of drawn) if (!kept.has(key)) part.end?.();
      drawn = kept;
    }
    drawn.get(id)?.answered?.();
  };
}
connect();
