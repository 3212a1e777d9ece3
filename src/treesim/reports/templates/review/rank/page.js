// The page of rank: a card for each query, with its matches.
const SHOWN_MATCHES = 10;
const [NOUN, NOUNS] = MODE.nouns;
const hasMatch = (query) => query.matches.some(isChosen);
const isStale = (match) => !!decisions.stale(match);

// Each has a test for a query, and perhaps one for which of its matches are shown.
const FILTERS = {
  all: ["All", () => true],
  yes: ["With a match", hasMatch, isChosen],
  no: ["Without a match", (query) => !hasMatch(query) && !query.settled],
  flagged: ["Flagged", (query) => query.matches.some(FILTERS.flagged[2]), (match) => match.flags && (isChosen(match) || match.objection)],
  open: ["Not reviewed", (query) => query.matches.length && !query.settled && !isReviewed(query)],
  reviewed: ["Reviewed", (query) => isReviewed(query) || query.matches.some(isStale)],
};
const highest = (query) => query.matches[0]?.score ?? -1e9;
const ORDERS = {
  file: ["As in the file", () => 0],
  near: ["Nearest the threshold", (a, b) => Math.abs(highest(a) - threshold()) - Math.abs(highest(b) - threshold())],
  low: ["Lowest first", (a, b) => highest(a) - highest(b)],
  high: ["Highest first", (a, b) => highest(b) - highest(a)],
};
let shownOf, drawnAt; // a query's matches that are shown, and the threshold of the cards

function summarise() {
  byId("rows").dispatchEvent(new Event("shown")); // a decision can hide a match, and so change a download
  const found = QUERIES.filter(hasMatch).length;
  const waiting = QUERIES.filter((query) => !query.settled).length;
  showSummary([
    [NOUNS, count(QUERIES.length), waiting < QUERIES.length && `(${count(waiting)} to translate)`],
    ["With a match", count(found), percent(found, waiting)],
    ["Flagged", count(QUERIES.filter(FILTERS.flagged[1]).length)],
    ["Reviewed", count(QUERIES.filter(isReviewed).length)],
  ]);
  showHistogram(MATCHES.map((match) => [match.score, isChosen(match) ? "good" : "bad"]), DATA.low, DATA.high, { bad: "not taken", good: "taken" });
}

// `language` is a code and its direction, or null.
const inLanguage = (pieces, language, kind = "") =>
  element("div", { class: `text ${kind}`, dir: language?.[1] ?? "auto", ...(language && { lang: language[0] }) }, ...marked(pieces));

function drawMatch(match) {
  const query = queryOf(match);
  const tags = [
    tag(`${query.matches.indexOf(match) + 1}`, "plain"),
    tag(match.score.toFixed(2), toneOf(match)),
    "percent" in match && tag(`${match.percent}%`, "plain"),
  ];
  const cells = DATA.told.filter(([at]) => match.added[at]).map(([at, name]) => `${name}: ${shortened(`${match.added[at]}`)}`);
  const heading = element("div", { class: "about" }, ...tags, ...cells.flatMap((it) => [" · ", element("bdi", {}, it)]).slice(1));
  const earlier = decisions.stale(match)?.value;
  return element(
    "div", { class: `member match ${toneOf(match)}` },
    element("div", { class: "top" }, heading, element("div", { class: "choices" }, ...MODE.buttons(match))),
    element("div", { class: "texts" }, inLanguage(match.text, DATA.languages[1]), match.target && inLanguage(match.target, match.language, "target")),
    wholeText(match.typed),
    why({ reasons: match.reasons, flags: `${match.objection} ${match.flags}`.trim() }),
    lookAgain(match, earlier ? "this match" : "not this match", () => decide(query, choosing(match, earlier))));
}

function draw(query) {
  const [matches, chosen] = [shownOf(query), query.matches.find(isChosen)];
  const shown = matches.filter((match, at) => at < (query.most ?? SHOWN_MATCHES) || match === chosen);
  const showMore = () => {
    query.most = shown.length + 10 * SHOWN_MATCHES;
    list.redraw(query);
  };
  const open = query.matches.length && !query.settled;
  const button = (label, changes, applies = open) => element("button", { class: applies ? "" : "idle", tabindex: -1, click: () => decide(query, changes(query)) }, label);
  const beside = query.matches.length === 1 ? query.matches[0] : "target" in (chosen ?? {}) && chosen;
  const heading = about(query, query.settled && tag("left as it is", "plain"));
  heading.append(" ", tag("reviewed", isReviewed(query) ? "plain" : "idle"));
  return element(
    "article", { class: chosen ? toneOf(chosen) : open ? "bad" : "plain" },
    element(
      "div", { class: "top" }, heading,
      element("div", { class: "choices" }, button("clear", clearing, isReviewed(query)), button("confirm", confirming), button("none", refusing))),
    inLanguage(beside ? beside.asked : query.text, DATA.languages[0], "asked"),
    wholeText(query.typed),
    lookAgain(query, "none", () => decide(query, refusing(query))),
    ...shown.map(drawMatch),
    !query.matches.length && why({ flags: matchCells(query).at(-1) }),
    shown.length < matches.length && element("button", { click: showMore }, `Show more of the other ${count(matches.length - shown.length)}`));
}

function refresh() {
  const [, passes, shows = () => true] = FILTERS[byId("filter").value];
  const wanted = byId("query").value;
  const cells = (query) => [...query.others, ...query.matches.flatMap((match) => match.added)];
  const shown = (wanted ? [QUERIES[wanted]] : QUERIES).filter((query) => passes(query) && matchesSearch(() => cells(query)));
  drawnAt = threshold();
  shownOf = (query) => query.matches.filter(shows);
  list.show(shown.sort(ORDERS[byId("order").value][1]), draw);
  byId("status").textContent = `${count(shown.length)} of ${count(QUERIES.length)} ${NOUNS.toLowerCase()}.`;
  summarise();
}

list.pageCards = Math.max(20, Math.round((100 * QUERIES.length) / DATA.rows.length));
const threshold = thresholdSlider(refresh);
const optionOf = (query, at) => element("option", { value: at }, `${query.line}: ${shortened(plainText(query.text))}`);
const queries = choice("query", NOUN, [["", "All"]], refresh);
// Thousands of options would slow the opening.
const listQueries = () => queries.length > 1 || queries.append(...QUERIES.map(optionOf));
for (const event of ["pointerdown", "focus"]) queries.addEventListener(event, listQueries);
if (QUERIES.length <= 200) listQueries();
choice("filter", "Show", named(FILTERS), refresh);
choice("order", "Order", named(ORDERS), refresh);
searchBox(refresh);
MODE.offerDownloads((query) => shownOf(query));
const andOn = (changes) => (query) => {
  if (query.matches.length && !query.settled) decide(query, changes(query));
  list.move(1);
};
const digits = [..."123456789"].map((digit) => [digit, (query) => query.matches[digit - 1] && MODE.onDigit(query.matches[digit - 1])]);
listenToKeys({ ...Object.fromEntries(digits), 0: andOn(refusing), y: andOn(confirming) });
byId("help").append(
  `Keys: ${MODE.help} ${SHARED_KEYS} Marks: `,
  element("mark", { class: "missing" }, "differs"), " ", element("mark", { class: "conflict" }, "conflict"));
const owner = (row) => (row.line ? row : queryOf(row));
start({
  changed: (rows) => (drawnAt === threshold() ? (list.repaint(rows.map(owner)), summarise()) : refresh()),
  holds: (query, row) => query === owner(row),
});
