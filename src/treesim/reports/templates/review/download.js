// Files that a page saves. The guard against formulas is the one that treesim's readers take off.
const FORMULA = /^('+"*)?[=+\-@\t\r]/;
const SIGNED_NUMBER = /^[-+](\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?\s*$/;
const guarded = (text) => (FORMULA.test(text) && !SIGNED_NUMBER.test(text) ? `'${text}` : text);
const unguarded = (text) => (text.startsWith("'") && FORMULA.test(text) ? text.slice(1) : text);
const nameKey = (name) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

// Quotes around all but the plainest cells leave a reader no doubt about the delimiter.
function csvCell(value) {
  const text = guarded(`${value ?? ""}`);
  return /^[\w.-]*$/.test(text) ? text : `"${text.replaceAll('"', '""')}"`;
}

function saveFile(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

const saveCsv = (name, lines) =>
  saveFile(`${DATA.stem}-${name}.csv`, `\ufeff${lines.map((line) => `${line.map(csvCell).join(",")}\r\n`).join("")}`, "text/csv");

// Another tab's last decision may not have been announced yet.
function downloadButton(id, label, save) {
  const button = element("button", { id, click: () => (catchUp(), save()) }, label);
  byId("actions").append(button);
  return button;
}

// `table` gives the page's own column names, then the rows with their cells.
function offerDownload({ all, shown = () => list.items, table, unit = "rows" }) {
  function save(items) {
    const [wanted, every] = [new Set(items), all()];
    const [names, rows] = table(every.filter((item) => wanted.has(item)));
    const own = new Set(names.map(nameKey));
    const others = DATA.others.map((name) => (own.has(nameKey(name)) ? `${name} (input)` : name));
    const cellsOf = (row) => (DATA.guarded ? row.others.map(unguarded) : row.others);
    const part = items.length < every.length ? `-${items.length}-of-${every.length}` : "";
    saveCsv(`reviewed${part}`, [[...others, ...names], ...rows.map(([row, cells]) => [...cellsOf(row), ...cells])]);
  }
  const some = downloadButton("download", "", () => save(shown()));
  const whole = downloadButton("download-all", "", () => save(all()));
  byId("rows").addEventListener("shown", () => {
    const [part, total] = [shown().length, all().length];
    whole.hidden = part === total;
    some.disabled = !part;
    whole.textContent = `Download all ${count(total)}`;
    some.textContent = whole.hidden ? `Download all ${count(total)} ${unit}` : `Download the ${count(part)} shown`;
  });
}
