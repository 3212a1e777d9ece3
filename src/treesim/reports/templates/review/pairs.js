const ROWS = DATA.rows;
const isReviewed = (row) => decisions.has(row);
const isScored = (row) => row.score !== null;
const byScore = (row) => row.score >= threshold();
const matches = (row) => isScored(row) && (decisions.get(row) ?? byScore(row));
const toneOf = (row) => (!isScored(row) ? "plain" : matches(row) ? "good" : "bad");
const distance = (row) => (isScored(row) ? Math.abs(row.score - threshold()) : Infinity);

const FILTERS = {
  all: ["All", () => true],
  yes: ["Matches", matches],
  no: ["No match", (row) => !matches(row)],
  flagged: ["Flagged", (row) => row.flags],
  changed: ["Changed by you", (row) => isScored(row) && matches(row) !== byScore(row)],
};
const ORDERS = {
  near: ["Nearest the threshold", (a, b) => distance(a) - distance(b) || 0],
  file: ["As in the file", () => 0],
  low: ["Lowest first", (a, b) => (a.score ?? Infinity) - (b.score ?? Infinity) || 0],
  high: ["Highest first", (a, b) => (b.score ?? -Infinity) - (a.score ?? -Infinity) || 0],
};

function summarise() {
  const scored = ROWS.filter(isScored);
  const found = scored.filter(matches);
  showSummary([
    ["Pairs", count(scored.length)],
    ["Matches", count(found.length), percent(found.length, scored.length)],
    ["Flagged", count(ROWS.filter(FILTERS.flagged[1]).length)],
    ["Reviewed", count(ROWS.filter(isReviewed).length), `(${count(ROWS.filter(FILTERS.changed[1]).length)} changed)`],
  ]);
  showHistogram(scored.map((row) => [row.score, toneOf(row)]), DATA.low, DATA.high, { bad: "no match", good: "match" });
}

function decide(row, verdict) {
  if (!isScored(row)) return;
  decisions.set([[row, verdict]]);
  list.redraw(row);
  summarise();
}

function draw(row) {
  const button = (name, verdict) => {
    const attributes = { class: verdict ? "good" : "bad", "aria-pressed": matches(row) === verdict, tabindex: -1 };
    return isScored(row) && element("button", { ...attributes, click: () => decide(row, verdict) }, name);
  };
  const undo = element("button", { class: isReviewed(row) ? "" : "idle", tabindex: -1, click: () => decide(row) }, "clear");
  const tags = [
    isScored(row) && tag(row.score.toFixed(2), toneOf(row)),
    isReviewed(row) && tag("reviewed", "plain"),
  ];
  const texts = row.texts.map((text, side) => markedText(row.labels[side], text));
  return element(
    "article", { class: toneOf(row) },
    element("div", { class: "top" }, about(row, ...tags), element("div", { class: "choices" }, undo, button("match", true), button("no match", false))),
    element("div", { class: "texts" }, ...texts),
    why(row));
}

function refresh() {
  const passes = FILTERS[byId("filter").value][1];
  const shown = ROWS.filter((row) => passes(row) && matchesSearch(() => [...row.others, ...row.added]));
  list.show(shown.sort(ORDERS[byId("order").value][1]), draw);
  byId("status").textContent = `${count(shown.length)} of ${count(ROWS.length)} rows.`;
  summarise();
}

const threshold = thresholdSlider(refresh);
choice("filter", "Show", named(FILTERS), refresh);
choice("order", "Order", named(ORDERS), refresh);
searchBox(refresh);
offerDownload({ all: () => ROWS, table: (rows) => [
  [...DATA.added, "similarity", "match", "reviewed", "reasons", "flags"],
  rows.map((row) => {
    const [match, reviewed] = [matches(row), isReviewed(row)].map((it) => (it ? "yes" : "no"));
    return [row, [...DATA.added.map((_, at) => row.added[at]), row.score, isScored(row) ? match : "", reviewed, row.reasons, row.flags]];
  }),
] });
const andOn = (verdict) => (row) => {
  decide(row, verdict);
  list.move(1);
};
listenToKeys({ 1: andOn(true), 2: andOn(false) });
byId("help").append(
  `Keys: 1 is a match and 2 is none. ${SHARED_KEYS} Marks: `,
  element("mark", { class: "missing" }, "differs"), " ", element("mark", { class: "conflict" }, "conflict"));
start({ changed: refresh });
