const VERDICTS = ["correct", "contradictory", "incorrect"];
const ROWS = DATA.rows;
const isReviewed = (row) => decisions.has(row);
const verdictOf = (row) => decisions.get(row) ?? row.verdict;
const toneOf = (verdict) => (verdict === "correct" ? "good" : verdict ? "bad" : "plain");
const isOpen = (row) => row.doubtful && !isReviewed(row);

const FILTERS = {
  all: ["All", () => true],
  open: ["Doubtful, not yet reviewed", isOpen],
  doubtful: ["Doubtful", (row) => row.doubtful],
  ...Object.fromEntries(VERDICTS.map((it) => [it, [it[0].toUpperCase() + it.slice(1), (row) => verdictOf(row) === it]])),
  none: ["No verdict", (row) => !verdictOf(row)],
  flagged: ["Flagged", (row) => row.flags],
  changed: ["Changed by you", (row) => verdictOf(row) !== row.verdict],
  ...(ROWS.some((row) => row.change) && {
    worse: ["Worse than before", (row) => row.change === "worse"],
    better: ["Better than before", (row) => row.change === "better"],
  }),
};

function groupedBy(key) {
  const groups = new Map();
  for (const row of ROWS) (groups.get(row[key]) ?? groups.set(row[key], []).get(row[key])).push(row);
  return groups;
}

const GROUPS = groupedBy("group");
const PEOPLE = groupedBy("person");
const tally = (rows) => `${count(rows.filter(FILTERS.correct[1]).length)} of ${count(rows.length)} correct`;

function showTotals() {
  const lines = [...PEOPLE].map(([name, rows]) => {
    const open = rows.filter(isOpen).length;
    const cells = [element("bdi", {}, name), tally(rows), open ? `${count(open)} left to read` : ""];
    return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
  });
  byId("totals").lastChild.replaceChildren(...lines);
}

function summarise() {
  const judged = ROWS.filter(verdictOf).length;
  const figures = VERDICTS.map((verdict) => {
    const own = ROWS.filter((row) => verdictOf(row) === verdict).length;
    return [FILTERS[verdict][0], count(own), percent(own, ROWS.length)];
  });
  const changed = ROWS.filter(FILTERS.changed[1]).length;
  showSummary([
    ...figures,
    ...(judged < ROWS.length ? [["No verdict", count(ROWS.length - judged)]] : []),
    ["Left to read", count(ROWS.filter(isOpen).length), `of ${count(ROWS.filter((row) => row.doubtful).length)}`],
    ["Reviewed", count(ROWS.filter(isReviewed).length), `(${count(changed)} changed)`],
  ]);
  for (const note of document.querySelectorAll("h3 small")) note.textContent = tally(GROUPS.get(+note.dataset.group));
  if (byId("totals").open) showTotals();
}

function decide(row, verdict) {
  decisions.set([[row, verdict]]);
  list.redraw(row);
  summarise();
}

const MOST_ADDED = 3;
const STATE_TONES = { stated: "good", missing: "warn", contradicted: "bad" };

function pointList(row) {
  const line = (label, tone, text, quote) => element(
    "li", {}, tag(label, tone),
    element("div", {}, element("div", { dir: "auto" }, text), quote && element("q", { dir: "auto" }, quote)));
  const points = row.points.map(([state, text, evidence, doubtful, weight]) =>
    line(state + (doubtful ? "?" : ""), STATE_TONES[state], weight === 1 ? text : `${text} (${weight} marks)`, evidence));
  const added = row.additions.slice(0, MOST_ADDED).map((text) => line("added", "plain", "", text));
  const more = row.additions.length > MOST_ADDED && line("added", "plain", `and ${row.additions.length - MOST_ADDED} more`);
  return element("ul", { class: "points" }, ...points, ...added, more);
}

function draw(row) {
  const verdict = verdictOf(row);
  const buttons = VERDICTS.map((each) => {
    const attributes = { class: toneOf(each), "aria-pressed": each === verdict, tabindex: -1 };
    return element("button", { ...attributes, click: () => decide(row, each) }, each);
  });
  const undo = element("button", { class: isReviewed(row) ? "" : "idle", tabindex: -1, click: () => decide(row) }, "clear");
  const reviewed = verdict === row.verdict ? "confirmed" : `was ${row.verdict ?? "without a verdict"}`;
  const tags = [
    row.probability !== null && tag(row.probability.toFixed(2), "plain"),
    row.mark !== null && tag(`mark ${Math.round(100 * row.mark)}%`, "plain"),
    isOpen(row) && tag("doubtful", "warn"),
    row.change && tag(row.change, { better: "good", worse: "bad" }[row.change] ?? "plain"),
    isReviewed(row) && tag(reviewed, "plain"),
  ];
  const question = DATA.questions[row.question];
  const label = row.references > 1 ? `Reference, the best of ${row.references}` : "Reference";
  return element(
    "article", { class: isOpen(row) ? "warn" : toneOf(verdict) },
    element("div", { class: "top" }, about(row, ...tags), element("div", { class: "choices" }, undo, ...buttons)),
    question && !byId("grouped").checked && element("div", { class: "text asked", dir: "auto" }, question),
    element("div", { class: "texts" }, markedText("Answer", row.answer), markedText(label, row.reference)),
    row.points.length > 1 && pointList(row),
    why(row.points.length > 1 ? { ...row, reasons: row.remarks } : row));
}

function heading(row, previous) {
  if (!byId("grouped").checked || previous?.group === row.group) return null;
  const note = element("small", { "data-group": row.group }, tally(GROUPS.get(row.group)));
  return element("h3", {}, element("bdi", {}, DATA.groups[row.group]), " ", note);
}

function refresh() {
  const passes = FILTERS[byId("filter").value][1];
  const group = byId("group").value;
  const texts = (row) => [plainText(row.answer), row.cell, DATA.questions[row.question], ...row.others];
  const shown = ROWS.filter((row) => passes(row) && (!group || row.group === +group) && matchesSearch(() => texts(row)));
  const distance = (row) => Math.abs((row.probability ?? DATA.threshold) - DATA.threshold);
  const grouped = byId("grouped").checked;
  shown.sort((a, b) => grouped * (a.group - b.group) || b.doubtful - a.doubtful || a.doubtful * (distance(a) - distance(b)));
  list.show(shown, draw, heading);
  byId("status").textContent = `${count(shown.length)} of ${count(ROWS.length)} answers, the doubtful first.`;
}

choice("filter", "Show", named(FILTERS), refresh);
choice("group", "Question", [["", "All"], ...DATA.groups.map((name, at) => [at, name.slice(0, 80)])], refresh);
control("Group by question", element("input", { id: "grouped", type: "checkbox" }), refresh);
searchBox(refresh);
offerDownload({ all: () => ROWS, table: (rows) => [
  ["question", "answer", "reference", "verdict", "reviewed", "checker_verdict", "probability", "doubtful", "reasons", "flags", "mark", "points"],
  rows.map((row) => {
    const texts = [DATA.questions[row.question], plainText(row.answer), row.cell];
    const [reviewed, doubtful] = [isReviewed(row), row.doubtful].map((it) => (it ? "yes" : "no"));
    return [row, [...texts, verdictOf(row), reviewed, row.verdict, row.probability, doubtful, row.reasons, row.flags, row.mark, row.pointsCell]];
  }),
] });
const andOn = (verdict) => (row) => {
  decide(row, verdict);
  list.move(1);
};
listenToKeys({ 1: andOn("correct"), 2: andOn("contradictory"), 3: andOn("incorrect") });
byId("help").append(
  "Keys: j and k move, 1 is correct, 2 contradictory, 3 incorrect, and u undoes. Highlights: ",
  ...["stated", "missing", "conflict"].flatMap((kind) => [element("mark", { class: kind }, kind.replace("conflict", "contradicted")), " "]));
showHistogram(
  ROWS.filter((row) => row.verdict).map((row) => [row.probability, row.doubtful ? "warn" : toneOf(row.verdict)]),
  0, 1, { bad: "not correct", warn: "doubtful", good: "correct" });
const totals = element("details", { id: "totals", class: "card", toggle: showTotals }, element("summary", {}, "Totals by person"), element("table", {}));
totals.hidden = PEOPLE.size < 2 || PEOPLE.size === ROWS.length;
byId("tools").before(totals);
summarise();
start({ changed: refresh });
