"use strict";

// Filters the table of bugs. The choice is kept in the address, so it survives a reload and can be shared.
const form = document.getElementById("filter");
const fields = ["search", "target", "outcome", "status"].map((name) => form.elements[name]);
const bugs = [...document.querySelectorAll("#bugs tbody tr")].map((row) => ({
  row,
  text: `${row.textContent} ${row.dataset.signature}`.toLowerCase(),
  targets: [...row.querySelectorAll(".target")].map((target) => target.textContent),
}));

function showMatches() {
  const [search, target, outcome, status] = fields.map((field) => field.value);
  const words = search.toLowerCase().split(/\s+/);
  for (const { row, text, targets } of bugs) {
    row.hidden = !(
      words.every((word) => text.includes(word)) &&
      (!target || targets.includes(target)) &&
      (!outcome || row.dataset.outcome === outcome) &&
      (!status || row.dataset.status === status)
    );
  }
  form.elements.shown.value = `${bugs.filter(({ row }) => !row.hidden).length} of ${bugs.length}`;
}

function onChange() {
  showMatches();
  const chosen = fields.filter((field) => field.value).map((field) => [field.name, field.value]);
  history.replaceState(null, "", `?${new URLSearchParams(chosen)}`);
}

form.addEventListener("input", onChange);
form.addEventListener("submit", (event) => event.preventDefault());
for (const link of document.querySelectorAll("a[data-target]")) {
  link.addEventListener("click", () => {
    form.elements.target.value = link.dataset.target;
    onChange();
  });
}

const asked = new URLSearchParams(location.search);
for (const field of fields) field.value = asked.get(field.name) ?? "";
showMatches();
