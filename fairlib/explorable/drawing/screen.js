// The screen around the three stages. It carries clicks to Python, and draws the views that come back.

const STAGES = {
  rules: ["Three rules", drawThreeRules],
  tug: ["The tug of war", drawTugOfWar],
  applicants: ["Real applicants", drawApplicants],
};
const ROUNDS_A_FRAME = 2;
const FRAME = 35; // milliseconds

// `ask` takes a message for `Explorable.answer`, and promises its answer. The result shows a notice.
export function mount(host, stage, views, ask) {
  const root = host.attachShadow({ mode: "open" });
  root.innerHTML = `<style>${STYLE}</style><div class="frame"></div>`;
  const frame = root.lastChild;
  // `wanted` holds settings that the reader has chosen, and that Python has not yet been told.
  const state = { chosen: [], running: false, stopped: false, wanted: null };
  let notice = {};
  let busy = false;

  function draw() {
    const tabs = Object.entries(STAGES).map(([name, [title]], i) =>
      button(html`<b>${i + 1}</b> ${title}`, ["open", name], { pressed: name === stage }),
    );
    const fresh = document.createElement("template");
    fresh.innerHTML = html`<nav aria-label="Stages">${tabs}</nav>
      <section data-key="${stage}" aria-busy="${String(busy)}" class="${state.running && "running"}">${STAGES[stage][1](views[stage], state)}</section>
      <p class="notice" role="alert">${notice.progress !== undefined && html`<progress value="${notice.progress}"></progress>`}${notice.words}</p>`;
    const focused = root.activeElement;
    redraw(frame, fresh.content);
    if (focused && !focused.isConnected) root.querySelector("h3").focus({ preventScroll: true });
  }

  async function send(...message) {
    busy = true;
    root.querySelector("section").ariaBusy = "true";
    try {
      const answer = JSON.parse(await ask(JSON.stringify(message)));
      Object.assign(views, answer.views);
      notice = { words: answer.refusal };
      return !answer.refusal;
    } catch (failure) {
      notice = { words: failure.message };
      Object.assign(state, { running: false, wanted: null });
      return false;
    } finally {
      busy = false;
    }
  }

  // Python gets one message at a time, so that a dragged slider never builds up a queue.
  async function advance() {
    if (busy || !(state.wanted || state.running)) return;
    const { wanted } = state;
    const began = performance.now();
    await (wanted ? send("tug", "begin", wanted) : send("tug", "play", ROUNDS_A_FRAME));
    if (state.wanted === wanted) state.wanted = null;
    if (!state.wanted && views.tug.path.length > views.tug.n_rounds) state.running = false;
    draw();
    clearTimeout(advance.timer);
    advance.timer = setTimeout(advance, began + FRAME - performance.now());
  }

  const handlers = {
    open(name) {
      stage = name;
      Object.assign(state, { chosen: [], running: false });
    },
    choose(person) {
      const others = state.chosen.filter((each) => each !== person);
      state.chosen = others.length < state.chosen.length ? others : [...others.slice(0, 1), person];
      if (!notice.progress) notice = {};
    },
    async act(action, ...values) {
      state.running = false;
      if (busy) return; // the verdict would be about chances that nobody has seen
      if ((await send(stage, action, ...values)) && action !== "switch_reminders")
        Object.assign(state, { chosen: [], stopped: false });
    },
    stop: (stopped) => (state.stopped = stopped),
    run: (running) => (state.running = running),
    change: (settings) => Object.assign(state, { wanted: { ...state.wanted, ...settings }, running: true }),
    handOver() {
      handlers.open("tug");
      handlers.change({ start: views.rules.path.at(-1) });
    },
  };

  const scene = () => String([stage, state.stopped, views.rules.path.length, views.applicants.round]);

  async function handle(name, ...values) {
    const before = scene();
    await handlers[name](...values);
    draw();
    // On a small screen, show as much of the news as fits, from its first line.
    if (scene() !== before) for (const part of ["section", ".story"]) root.querySelector(part).scrollIntoView({ block: "nearest" });
    advance();
  }

  // A double click is one press, except to choose two neighbours, or to repeat a verdict on the same people.
  let pressed;
  function isMeantTwice(control) {
    if (control.matches(".person, .applicant")) return control !== pressed;
    return control === pressed && !(stage === "applicants" && control.closest(".verdicts"));
  }

  frame.addEventListener("click", ({ target, detail }) => {
    const control = target.closest("button");
    if (!control || control.ariaDisabled === "true") return;
    if (detail > 1 && !isMeantTwice(control)) return;
    pressed = control;
    handle(...JSON.parse(control.dataset.does));
  });
  frame.addEventListener("input", ({ target }) => handle("change", { [target.name]: target.valueAsNumber }));
  // A notebook or a slide would take these keys for its own.
  frame.addEventListener("keydown", (event) => {
    const ours = [" ", "Enter", "Tab"].includes(event.key) || event.target.matches("input");
    if (ours && !(event.ctrlKey || event.metaKey || event.shiftKey)) event.stopPropagation();
  });
  draw();

  return (words, progress) => {
    notice = { words, progress };
    draw();
  };
}
