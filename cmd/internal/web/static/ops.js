// The overview's filter of ops, and the pages of the least tested ones. Both load in place.
"use strict";
{
  const form = document.getElementById("ops-filter");
  let asking = new AbortController();

  function show(search) {
    history.replaceState(null, "", location.pathname + search + "#ops-filter");
    asking.abort();
    asking = new AbortController();
    const { signal } = asking;
    for (const id of ["ops", "rewrites"]) {
      document.getElementById(id).ariaBusy = true;
      fetchText(form.dataset[id] + search, signal).then((html) => swap(id, html), (error) => signal.aborted || showTrouble(error));
    }
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    show("?" + new URLSearchParams(new FormData(form)));
  });
  form.parentElement.addEventListener("click", (event) => {
    const link = event.target.closest(".pager a");
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(link.search);
  });
}
