// The table of --totals, which follows a person's decisions.
const halfUp = (number) => Math.floor(number + 0.5);
const sum = (numbers) => numbers.reduce((total, it) => total + it, 0);

// A total is the sum of the marks as they are shown, in hundredths.
function totalsRow(group, rows) {
  const { cells, notes, worths, questions } = DATA.totals;
  const [marks, answers] = [new Map(), new Map()];
  for (const row of rows) {
    answers.set(row.item, (answers.get(row.item) ?? 0) + 1);
    if (earnedBy(row) !== null) marks.set(row.item, (marks.get(row.item) ?? 0) + halfUp(1000 * earnedBy(row)));
  }
  const earned = new Map([...marks].map(([item, mark]) => [item, halfUp((mark * worths[item]) / 10)]));
  const most = sum([...answers].map(([item, number]) => halfUp(100 * number * worths[item])));
  const total = sum([...earned.values()]);
  return [
    ...cells[group], ...questions.map((item) => (earned.has(item) ? earned.get(item) / 100 : "")),
    total / 100, most / 100, halfUp((1000 * total) / (most || 1)) / 10,
    rows.length, rows.filter((row) => verdictOf(row) === "correct").length, rows.filter(isOpen).length,
    ...(notes ? [notes[group]] : []),
  ];
}

const totals = {
  lines: [],
  offer() {
    this.groups = groupedBy((row) => row.group ?? 0);
    const save = () => saveCsv("totals", [DATA.totals.names, ...[...this.groups].map((each) => totalsRow(...each))]);
    const title = element("summary", {}, "Totals by ", element("bdi", {}, DATA.totals.title));
    this.box = element("details", { id: "totals", class: "card", toggle: () => this.show() }, title, element("div", { class: "scroll", tabindex: 0 }));
    this.box.open = DATA.totals.open && this.groups.size <= 100;
    byId("tools").before(this.box);
    downloadButton("download-totals", "Download totals", save);
  },
  line(group) {
    const cell = (it) => element("td", typeof it === "number" ? { class: "number" } : {}, element("bdi", {}, `${it}`));
    return element("tr", {}, ...totalsRow(group, this.groups.get(group)).map(cell));
  },
  show() {
    if (!this.box.open || this.lines.length) return;
    this.lines = [...this.groups.keys()].map((group) => this.line(group));
    const [first, last] = [DATA.totals.cells[0].length, DATA.totals.names.length - !!DATA.totals.notes];
    const names = DATA.totals.names.map((name, at) =>
      element("th", { title: name, class: at >= first && at < last ? "number" : "" }, element("div", { dir: "auto" }, name)));
    const body = element("tbody", {});
    for (const line of this.lines) body.append(line);
    this.box.lastChild.append(element("table", {}, element("thead", {}, element("tr", {}, ...names)), body));
  },
  update(rows) {
    for (const group of new Set(this.lines.length ? rows.map((row) => row.group ?? 0) : [])) {
      this.lines[group].replaceWith((this.lines[group] = this.line(group)));
    }
  },
};
