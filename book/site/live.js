// Brings a page's pictures to life. Where this cannot run, each keeps its picture and its advice.
import { mount } from "./explorable.js";
import VIEWS from "./views.js";

const beside = (name) => new URL(name, import.meta.url);

// The first screen was drawn when the site was built. Python is fetched only once the reader touches it.
function explorable(place) {
  const host = document.createElement("div");
  host.toggleAttribute("data-prevent-swipe"); // on a slide
  place.replaceChildren(host);
  let worker, waiting, failure;

  function fail(cause) {
    failure = new Error(`Python could not run here: ${cause}. Check your connection, and load the page again.`);
    worker.terminate();
    waiting?.reject(failure);
    notify(failure.message);
  }

  function load() {
    if (worker) return;
    worker = new Worker(beside("worker.js"), { type: "module" });
    worker.onerror = () => fail("its scripts did not load");
    worker.onmessage = ({ data }) => {
      if (data.failure) fail(data.failure.trim().split("\n").at(-1));
      else if (data.answer) waiting.resolve(data.answer);
      else if (data.ready) notify();
      else notify(`${data.progress < 1 ? "Fetching" : "Starting"} Python, which runs in your browser. You can choose meanwhile.`, 0.8 * data.progress);
      place.toggleAttribute("data-ready", Boolean(data.ready || data.answer));
    };
  }

  const ask = (message) =>
    new Promise((resolve, reject) => {
      load();
      if (failure) return reject(failure);
      waiting = { resolve, reject };
      worker.postMessage(message);
    });
  const notify = mount(host, place.dataset.stage, structuredClone(VIEWS), ask);
  if ("eager" in place.dataset) load();
  else for (const event of ["click", "input"]) host.addEventListener(event, load);
}

// Each combination of the sliders' values has a picture, which is numbered as itertools.product counts.
async function sliders(place) {
  const folder = beside(`../sliders/${place.dataset.sliders}/`);
  const { controls, width } = await (await fetch(new URL("sliders.json", folder))).json();
  const picture = Object.assign(new Image(), { width });
  const rows = controls.map(({ label, values, start }) => {
    const row = document.createElement("label");
    row.innerHTML = `<span></span><input type="range" max="${values.length - 1}" value="${start}"><b></b>`;
    row.firstChild.textContent = label;
    return row;
  });
  function show() {
    let number = 0;
    const settings = controls.map(({ label, values }, i) => {
      const [, input, shown] = rows[i].children;
      number = number * values.length + input.valueAsNumber;
      shown.textContent = input.ariaValueText = values[input.valueAsNumber];
      return `${label} = ${shown.textContent}`;
    });
    picture.src = new URL(`${number}.png`, folder);
    picture.alt = `The figure for ${settings.join(", ")}`;
  }
  place.addEventListener("input", show);
  show();
  place.replaceChildren(...rows, picture);
}

document.querySelectorAll(".fl-live[data-stage]").forEach(explorable);
document.querySelectorAll(".fl-live[data-sliders]").forEach(sliders);
