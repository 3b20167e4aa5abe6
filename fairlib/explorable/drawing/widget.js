// The screen as a notebook's widget, whose Python is the kernel.

const PATIENCE = 4000; // milliseconds
const WAITING =
  "The kernel has not answered yet. If it is busy with another cell, your click is taken afterwards. " +
  "If it has been restarted, run this cell again.";

function render({ model, el }) {
  const host = el.appendChild(document.createElement("div"));
  let answered;
  const ask = (message) =>
    new Promise((resolve) => {
      const timer = setTimeout(() => notify(WAITING), PATIENCE);
      answered = (answer) => (clearTimeout(timer), resolve(answer));
      model.send(message);
    });
  const views = JSON.parse(model.get("views"));
  const notify = mount(host, model.get("stage"), views, ask);
  // Another view of the same widget may have played.
  model.on("change:views", () => {
    Object.assign(views, JSON.parse(model.get("views")));
    notify();
  });
  model.on("msg:custom", (answer) => answered?.(answer));
}

export default { render };
