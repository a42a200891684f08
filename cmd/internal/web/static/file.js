// The page of one file. Its address ends in #LINE, or in #LINE:N to light the Nth name on that line.
"use strict";
{
  const code = document.getElementById("code");
  const numbersIn = (text) => (text?.match(/\d+/g) ?? []).map(Number);
  const namesOn = (line) => [...line?.querySelectorAll("[data-binding]") ?? []];
  let binding = null; // the number of the one that is lit
  let described; // settles once the bar has that one's lines
  let here = 0;

  function light(within) {
    for (const name of within.querySelectorAll(`[data-binding="${binding}"]`)) name.classList.add("lit");
  }
  code.addEventListener("coloured", (event) => light(event.target));

  function follow(number) {
    if (number === binding) return;
    for (const name of code.querySelectorAll(".lit")) name.classList.remove("lit");
    binding = number;
    light(code);
    document.getElementById("binding").hidden = true;
    if (number === null) return;
    described = fetchText(`${code.dataset.bindings}&symbol=${number}`).then((html) => {
      if (binding === number) swap("binding", html);
    }, showTrouble);
  }

  /** Marks a line, and scrolls to it unless block is null. It returns null if another has been asked for meanwhile. */
  async function goTo(number, block) {
    here = number;
    await chunks.colourLine(number);
    if (here !== number) return null;
    const line = document.getElementById(number);
    code.querySelector(".here")?.classList.remove("here");
    line?.classList.add("here");
    if (block) line?.scrollIntoView({ block });
    return line;
  }

  async function showAddress(block) {
    const [number, place] = numbersIn(location.hash);
    const line = number ? await goTo(number, block) : null;
    if (line || !number) follow(namesOn(line)[place - 1]?.dataset.binding ?? null);
  }

  function setAddress(number, place) {
    history.replaceState(history.state, "", place ? `#${number}:${place}` : `#${number}`);
  }

  /** Goes to a line and keeps the lit name, in the address too. */
  async function moveTo(number, block) {
    const line = await goTo(number, block);
    if (!line) return;
    setAddress(number, namesOn(line).findIndex((name) => name.dataset.binding === binding) + 1);
  }

  /** The lines that n and p go through: the lit name's, or else the search's, or else those with notes. */
  function stops() {
    const bar = document.getElementById("binding");
    if (!bar.hidden) return numbersIn(bar.dataset.definitions + bar.dataset.uses);
    const hits = numbersIn(code.dataset.hits);
    return hits.length > 0 ? hits : [...document.querySelectorAll(".stops a")].flatMap((link) => numbersIn(link.hash));
  }

  /** Where n and p start: at the marked line, unless the reader has scrolled away from it. */
  function start(direction) {
    const marked = code.querySelector(".here");
    const onTheWay = here > 0 && Number(marked?.id) !== here;
    if (onTheWay || marked && isInView(marked)) return here;
    return Number(chunks.lineAt(direction > 0 ? topOfView() : innerHeight).id) - direction;
  }

  async function step(direction) {
    await described;
    const from = start(direction);
    const lines = stops().sort((a, b) => direction * (a - b));
    const next = lines.find((line) => direction * (line - from) > 0) ?? lines[0];
    if (next) moveTo(next, "nearest");
  }

  keys.n = () => step(1);
  keys.p = () => step(-1);
  keys.End = () => chunks.returnTo({ atEnd: true }); // the browser would glide to where the end was before colouring
  keys.Escape = () => {
    follow(null);
    if (here) setAddress(here, 0);
  };

  document.getElementById("main").addEventListener("click", (event) => {
    if (event.target.closest("#binding button")) keys.Escape();
    const link = event.target.closest("[data-binding], .n, #binding .where a");
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const line = link.closest(".line");
    if (line) {
      setAddress(line.id, namesOn(line).indexOf(link) + 1);
      showAddress(null); // the page stays where it is
    } else {
      moveTo(numbersIn(link.hash)[0], "center");
    }
  });

  // The browser would restore a height in pixels, which means another line while some chunks are bare.
  history.scrollRestoration = "manual";
  const remember = () => history.replaceState(chunks.place(), "");
  let scrolling;
  addEventListener("scroll", () => {
    clearTimeout(scrolling);
    scrolling = setTimeout(remember, 200);
  });
  addEventListener("click", remember, true);
  addEventListener("submit", remember, true);

  function arrive(block) {
    clearTimeout(scrolling);
    const place = history.state;
    if (place) chunks.returnTo(place);
    showAddress(place ? null : block);
    // On a first load the browser goes to the address's line by itself, even after this script.
    if (place && document.readyState !== "complete") addEventListener("load", () => chunks.returnTo(place));
  }
  addEventListener("hashchange", () => arrive("start"));
  arrive("center");
}
