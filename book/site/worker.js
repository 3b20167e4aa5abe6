// Python, in a thread of its own, so that the page stays alive while it loads.
import { loadPyodide } from "./pyodide/pyodide.js";
import createPyodideModule from "./pyodide/pyodide.asm.js";
import SIZES from "./sizes.js";

const total = Object.values(SIZES).reduce((sum, size) => sum + size);
let received = 0;

async function download(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} could not be fetched (${response.status})`);
  const counter = new TransformStream({
    transform(chunk, onward) {
      received += chunk.length;
      postMessage({ progress: received / total });
      onward.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).blob();
}

async function start() {
  const [packed, standard, numpy, fairlib] = await Promise.all(Object.keys(SIZES).map(download));
  // The interpreter is stored compressed, since a plain server would send all its 10 MB. Pyodide fetches it by name.
  const interpreter = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  if (!WebAssembly.validate(interpreter)) throw new Error("this browser is too old for it");
  const fromServer = fetch;
  self.fetch = async (address, options) =>
    String(address).endsWith(".wasm")
      ? new Response(interpreter, { headers: { "Content-Type": "application/wasm" } })
      : fromServer(address, options);

  const pyodide = await loadPyodide({
    indexURL: new URL("pyodide/", location).href,
    stdLibURL: URL.createObjectURL(standard),
    createPyodideModule,
  });
  for (const archive of [numpy, fairlib]) pyodide.unpackArchive(await archive.arrayBuffer(), "zip");
  return pyodide.runPython(`
    import json, pathlib
    from fairlib.explorable import Explorable
    Explorable(json.loads(pathlib.Path("cast.json").read_bytes()))
  `);
}

const starting = start();
starting.then(() => postMessage({ ready: true }), (failure) => postMessage({ failure: failure.message }));
onmessage = ({ data }) =>
  starting
    .then((explorable) => postMessage({ answer: explorable.answer(data) }))
    .catch((failure) => postMessage({ failure: failure.message }));
