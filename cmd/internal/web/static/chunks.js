// The text of a file comes in chunks, most of them bare at first. This colours them, and keeps the view still meanwhile.
"use strict";
const chunks = (() => {
  const code = document.getElementById("code");
  const all = [...code.children];
  const loading = new Map();
  const holding = (number) => all.findLast((chunk) => Number(chunk.dataset.first) <= number) ?? all[0];
  const topOf = (element) => element.getBoundingClientRect().top;

  /** Gives each line of a bare chunk an element, so that it can be measured. No text moves. */
  function split(chunk) {
    const text = chunk.querySelector(":scope > pre")?.textContent;
    if (text === undefined) return;
    chunk.replaceChildren(...text.slice(0, -1).split("\n").map((textContent, i) => {
      const line = Object.assign(document.createElement("div"), { className: "line", id: Number(chunk.dataset.first) + i });
      line.append(Object.assign(document.createElement("a"), { className: "n", textContent: line.id }),
        Object.assign(document.createElement("code"), { textContent }));
      return line;
    }));
  }

  /** The last of some elements that starts above a height in the window, or else the first. */
  const above = (elements, height) => elements.findLast((element) => topOf(element) <= height) ?? elements[0];

  function lineAt(height) {
    const chunk = above(all, height);
    split(chunk);
    return above([...chunk.querySelectorAll(".line")], height);
  }

  /** What the reader looks at: the line that was gone to, or else the middle, where the browser's search puts its match. */
  function place() {
    if (scrollY === 0) return { atTop: true };
    if (scrollY + innerHeight >= document.documentElement.scrollHeight - 1) return { atEnd: true };
    const here = code.querySelector(".here");
    const line = here && isInView(here) ? here : lineAt(innerHeight / 2);
    return { line: Number(line.id), top: topOf(line) };
  }

  function returnTo({ atTop, atEnd, line, top }) {
    if (line) split(holding(line));
    const element = document.getElementById(line);
    const shift = element ? topOf(element) - top : 0;
    if (atTop || atEnd) scrollTo(scrollX, atTop ? 0 : document.documentElement.scrollHeight);
    else if (Math.abs(shift) >= 1) scrollBy(0, shift);
  }

  /** Gives a bare chunk its symbols and notes, which can make it taller. */
  function enrich(chunk) {
    if (chunk.matches(".bare") && !loading.has(chunk)) {
      loading.set(chunk, fetchText(`${code.dataset.lines}&first=${chunk.dataset.first}`).then((html) => {
        const before = topOf(chunk) < innerHeight || scrollY > 0 ? place() : {};
        chunk.innerHTML = html;
        chunk.classList.remove("bare");
        returnTo(before);
        chunk.dispatchEvent(new Event("coloured", { bubbles: true }));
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
  all.forEach((chunk) => watcher.observe(chunk));

  // The browser's search loses its match when the text under it is replaced, so most files get all their colours at once.
  async function enrichAll() {
    for (const chunk of all) await enrich(chunk);
  }
  if (!code.matches(".long")) addEventListener("load", enrichAll);

  return { lineAt, place, returnTo, colourLine: (number) => enrich(holding(number)) };
})();
