// The page of one file. Its address ends in #LINE, or in #LINE:N for the Nth name on that line.
"use strict";
{
  const code = document.getElementById("code");
  const chunks = [...code.children];
  const numbersIn = (text) => (text?.match(/\d+/g) ?? []).map(Number);
  const loading = new Map();
  let binding = null; // the number of the one that is lit
  let here = 0;

  /** Gives a chunk of plain text its numbers, symbols and notes. */
  function enrich(chunk) {
    if (chunk.firstElementChild.matches("pre") && !loading.has(chunk)) {
      loading.set(chunk, fetchText(`${code.dataset.lines}&first=${chunk.dataset.first}`).then((html) => {
        chunk.innerHTML = html;
        light(chunk);
      }, (error) => {
        loading.delete(chunk);
        showTrouble(error);
      }));
    }
    return loading.get(chunk);
  }

  // Chunks that only fly past are not asked for.
  const near = new Set();
  let resting;
  const watcher = new IntersectionObserver((changes) => {
    for (const change of changes) near[change.isIntersecting ? "add" : "delete"](change.target);
    clearTimeout(resting);
    resting = setTimeout(() => near.forEach(enrich), 60);
  }, { rootMargin: "1500px" });
  chunks.forEach((chunk) => watcher.observe(chunk));

  function light(within) {
    for (const name of within.querySelectorAll(`[data-binding="${binding}"]`)) name.classList.add("lit");
  }

  async function follow(number) {
    for (const name of code.querySelectorAll(".lit")) name.classList.remove("lit");
    binding = number;
    light(code);
    document.getElementById("binding").hidden = true;
    if (number === null) return;
    const html = await fetchText(`${code.dataset.bindings}&symbol=${number}`).catch(showTrouble);
    if (html && binding === number) swap("binding", html).querySelector("button").addEventListener("click", keys.Escape);
  }

  async function goTo(number, block) {
    here = number;
    await enrich(chunks.findLast((chunk) => Number(chunk.dataset.first) <= number) ?? chunks[0]);
    if (here !== number) return null;
    const line = document.getElementById(number);
    code.querySelector(".here")?.classList.remove("here");
    line?.classList.add("here");
    line?.scrollIntoView({ block });
    return line;
  }

  async function showAddress(block) {
    const [number, place] = numbersIn(location.hash);
    if (!number) return;
    const name = (await goTo(number, block))?.querySelectorAll("[data-binding]")[place - 1];
    if (name) follow(name.dataset.binding);
  }

  /** The lines that n and p go through: the lit name's, or else the search's, or else those with notes. */
  function stops() {
    const bar = document.getElementById("binding");
    if (!bar.hidden) return numbersIn(bar.dataset.definitions + bar.dataset.uses);
    const hits = numbersIn(code.dataset.hits);
    return hits.length > 0 ? hits : [...document.querySelectorAll(".stops a")].flatMap((link) => numbersIn(link.hash));
  }

  function step(direction) {
    const lines = stops().sort((a, b) => direction * (a - b));
    const next = lines.find((line) => direction * (line - here) > 0) ?? lines[0];
    if (!next) return;
    history.replaceState(null, "", "#" + next);
    goTo(next, "nearest");
  }

  keys.n = () => step(1);
  keys.p = () => step(-1);
  keys.Escape = () => follow(null);

  code.addEventListener("click", (event) => {
    const link = event.target.closest("[data-binding], .n");
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault(); // the page stays where it is
    const line = link.closest(".line");
    const place = [...line.querySelectorAll("[data-binding]")].indexOf(link) + 1;
    history.replaceState(null, "", place ? `#${line.id}:${place}` : `#${line.id}`);
    showAddress("nearest");
  });
  addEventListener("hashchange", () => showAddress("start"));
  showAddress("center");
}
