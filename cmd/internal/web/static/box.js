// Completion in the search box.
"use strict";
{
  const box = document.getElementById("q");
  const list = document.getElementById("completions");
  let asking = new AbortController();
  let timer;
  let chosen = -1;
  let offered = [];

  /** The list shows only the last term of each query, since the rest is the same in all. */
  function offer(queries) {
    offered = queries;
    const start = box.value.lastIndexOf(" ") + 1;
    list.replaceChildren(...queries.map((query, i) =>
      Object.assign(document.createElement("li"), { id: "completion" + i, role: "option", textContent: query.slice(start) })));
    list.hidden = queries.length === 0;
    box.ariaExpanded = !list.hidden;
    choose(-1);
  }

  function choose(index) {
    chosen = index;
    for (const [i, item] of [...list.children].entries()) item.ariaSelected = i === index;
    box.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
  }

  function withdraw() {
    clearTimeout(timer);
    asking.abort();
    offer([]);
  }

  async function ask() {
    asking = new AbortController();
    const address = box.form.dataset.complete + "?" + new URLSearchParams(new FormData(box.form));
    // A completion that fails is just not offered: the search will say what is wrong.
    const text = await fetchText(address, asking.signal).catch(() => null);
    if (text) offer(JSON.parse(text).filter((query) => query !== box.value));
  }

  function accept(index) {
    box.value = offered[index];
    withdraw();
    if (box.value.endsWith(":")) ask();
  }

  box.addEventListener("input", () => {
    clearTimeout(timer);
    asking.abort();
    const atEnd = box.value.trim() && box.selectionStart === box.value.length;
    offer(offered.filter((query) => atEnd && query.startsWith(box.value) && query !== box.value));
    if (atEnd) timer = setTimeout(ask, 80);
  });
  box.addEventListener("blur", withdraw);
  box.addEventListener("keydown", (event) => {
    const count = list.children.length;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && count > 0) {
      event.preventDefault();
      choose((chosen + 1 + step + count + 1) % (count + 1) - 1);
    } else if (event.key === "Tab" && !event.shiftKey && (chosen >= 0 || count === 1)) {
      event.preventDefault();
      accept(Math.max(chosen, 0));
    } else if (event.key === "Enter" && chosen >= 0) {
      accept(chosen);
      if (box.value.endsWith(":")) event.preventDefault();
    } else if (event.key === "Escape") {
      if (count > 0) withdraw();
      else box.blur();
    }
  });
  list.addEventListener("mousedown", (event) => {
    event.preventDefault(); // the box keeps the focus
    if (event.target.parentElement === list) accept([...list.children].indexOf(event.target));
  });
}
