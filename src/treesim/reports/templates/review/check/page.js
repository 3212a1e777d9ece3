// The page of check: its filters, its summary, and what a click or a key decides.
const FILTERS = {
  all: ["All", () => true],
  open: ["Left to read", isOpen],
  ...(ROWS.some(earlierDecision) && { again: ["For another look", earlierDecision] }),
  doubtful: ["Doubtful", (row) => row.doubtful],
  ...Object.fromEntries(VERDICTS.map((it) => [it, [it[0].toUpperCase() + it.slice(1), (row) => verdictOf(row) === it]])),
  none: ["No verdict", (row) => !verdictOf(row)],
  flagged: ["Flagged", (row) => row.flags],
  reviewed: ["Reviewed", isReviewed],
  changed: ["Changed by you", (row) => isOverruled(row)],
  ...(DATA.baseline && {
    worse: ["Worse than before", (row) => changeOf(row) === "worse"],
    better: ["Better than before", (row) => changeOf(row) === "better"],
  }),
};

const ITEMS = groupedBy((row) => row.item);
const tally = (rows) => `${count(rows.filter(FILTERS.correct[1]).length)} of ${count(rows.length)} correct`;

function summarise() {
  const number = (filter) => ROWS.reduce((sum, row) => sum + !!FILTERS[filter][1](row), 0);
  const figures = VERDICTS.map((it) => [it, number(it)]).map(([it, own]) => [FILTERS[it][0], count(own), percent(own, ROWS.length)]);
  showSummary([
    ...figures,
    ...(ROWS.some((row) => !row.verdict) ? [["No verdict", count(number("none"))]] : []),
    ["Left to read", count(number("open"))],
    ["Reviewed", count(number("reviewed")), `(${count(number("changed"))} changed)`],
    ...(DATA.baseline ? [["Worse", count(number("worse"))], ["Better", count(number("better"))]] : []),
    ...(DATA.baseline?.gone ? [["Gone", count(DATA.baseline.gone)]] : []),
  ]);
  for (const note of document.querySelectorAll("h3 small")) note.textContent = tally(ITEMS.get(+note.dataset.item));
}

// A row stays where it is until the filter changes.
function changed(rows) {
  if (list.items) list.repaint(rows);
  else refresh();
  totals.update(rows);
  summarise();
}

// `own` gives a row's own decision, if each of the identical ones is to keep that.
function decide(row, decision, own) {
  const rows = (byId("together").checked ? identicalTo(row) : [row]).filter(own ?? (() => true));
  decisions.set(rows.map((it) => [it, own?.(it) ?? decision ?? (it.given || it.lapsed ? null : undefined)]));
  changed(rows);
  list.cards[list.items.indexOf(row)].focus({ preventScroll: true });
  return rows;
}

const andOn = (decisionFor) => (row) => {
  if (!decisionFor(row)) return;
  const decided = new Set(decide(row, decisionFor(row)));
  const at = list.items.indexOf(row);
  list.focus(list.items.findIndex((it, place) => place > at && !decided.has(it)));
};

function heading(row, previous) {
  if (!byId("grouped").checked || previous?.item === row.item) return null;
  const note = element("small", { "data-item": row.item }, tally(ITEMS.get(row.item)));
  return element("h3", {}, element("bdi", {}, DATA.items[row.item]), " ", note);
}

function refresh() {
  const passes = FILTERS[byId("filter").value][1];
  const item = byId("group").value;
  const texts = (row) => [plainText(row.answer), referencesOf(row), DATA.questions[row.question], ...row.others];
  const shown = ROWS.filter((row) => passes(row) && (!item || row.item === +item) && matchesSearch(() => texts(row)));
  const grouped = byId("grouped").checked;
  const urgency = (row) => (earlierDecision(row) ? -2 : changeOf(row) === "worse" ? -1 : row.doubtful ? Math.abs((row.probability ?? DATA.threshold) - DATA.threshold) : 2);
  const ranked = shown.map((row) => [grouped * row.item, urgency(row), row]).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  list.show(ranked.map((it) => it[2]), draw, heading);
  byId("status").textContent = `${count(shown.length)} of ${count(ROWS.length)} answers, the ${DATA.baseline ? "worse and the " : ""}doubtful first.`;
}

choice("filter", "Show", named(FILTERS), refresh);
choice("group", "Question", [["", "All"], ...DATA.items.map((name, at) => [at, name.slice(0, 80)])], refresh);
control("Group by question", element("input", { id: "grouped", type: "checkbox" }), refresh);
control("Mark identical answers together", element("input", { id: "together", type: "checkbox", checked: "" }), () => {});
byId("together").parentNode.hidden = IDENTICAL.size === ROWS.length;
searchBox(refresh);
offerDownload({ all: () => ROWS, table: downloadTable });
if (DATA.totals) totals.offer();
const verdictKeys = VERDICTS.map((verdict, at) => [at + 1, andOn((row) => withVerdict(row, verdict))]);
listenToKeys({ ...Object.fromEntries(verdictKeys), c: andOn(confirmed), Enter: andOn(confirmed) });
byId("help").append(
  `Keys: c or Enter confirms, 1 is correct, 2 contradictory and 3 incorrect. ${SHARED_KEYS} Highlights: `,
  ...["stated", "missing", "conflict"].flatMap((kind) => [element("mark", { class: kind }, kind.replace("conflict", "contradicted")), " "]));
showHistogram(
  ROWS.filter((row) => row.verdict).map((row) => [row.probability, row.doubtful ? "warn" : toneOf(row.verdict)]),
  0, 1, { bad: "not correct", warn: "doubtful", good: "correct" });
start({
  changed,
  upgrade: (verdict, row) => (VERDICTS.includes(verdict) ? withVerdict(row, verdict) : undefined),
  isStale: (row) => !!earlierDecision(row),
  given: ROWS.filter((row) => row.given).length,
});
