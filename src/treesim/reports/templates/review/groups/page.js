// The page of dedupe: a card for each group.
const SHOWN_MEMBERS = 20;
const shownMembers = new Map(); // by a group's home, where a person asked for more
const placeOf = (row) => (row.line ? `${DATA.unit} ${row.line}` : "the index");
const isChanged = (group) => group.left.length || group.guests.size || group.rows.some((row) => decisions.has(row) || decisions.stale(row));
const weakest = (group) => (group.held ? -1e9 : Math.min(1e9, ...[...group.members.slice(0, SHOWN_MEMBERS), ...group.left].map((row) => row.score ?? 1e9)));

const FILTERS = {
  joined: ["Repeats and near matches", (group) => group.members.length || group.held || isChanged(group)],
  all: ["All groups", (group) => group.size],
  held: ["For you to decide", (group) => group.held],
  flagged: ["Flagged", (group) => group.held || group.members.some((row) => flagsWith(group.leader, row))],
  alone: ["Rows that stand alone", (group) => !group.members.length && group.size],
  changed: ["Changed by you", isChanged],
};

const shownBy = (passes = FILTERS[byId("filter").value][1]) => (group) => passes(group) && matchesSearch(() => cellsOf(group));

function summarise() {
  byId("status").textContent = `Groups shown: ${count(list.items.length)}, near matches and the weakest links first.`;
  const points = [];
  let [rows, repeated] = [0, 0];
  for (const group of groups) {
    for (const row of group.rows) {
      if (!row.line) continue;
      rows += 1;
      repeated += row !== group.leader;
      if (row.score !== undefined) points.push([row.score, row === group.leader ? "bad" : "good"]);
    }
  }
  showSummary([
    ["Rows", count(OWN.length), rows < OWN.length && `(${count(OWN.length - rows)} empty)`],
    ["Groups", count(groups.filter((group) => group.size).length), threshold() !== DATA.threshold && "(estimate)"],
    ["Repeats", count(repeated), percent(repeated, rows)],
    ["Your changes", count(ROWS.filter((row) => decisions.has(row)).length)],
    ["For you to decide", count(groups.filter((group) => group.held).length)],
  ]);
  showHistogram(points, DATA.low, DATA.high, { bad: "stays apart", good: "joins" });
}

// The card of `row` has the focus afterwards.
function change(changes, row) {
  decisions.set(changes);
  revise(changes.map(([it]) => it), row);
  list.focus(list.items.indexOf(groupOf.get(row)));
}

// After decisions on `rows`, the cards keep their order, and a new one follows the one in use.
function revise(rows, row = rows[0]) {
  const touched = new Set(rows);
  const looks = (group) => [group.held?.id, ...[group.leader, ...group.members, ...group.left].map((it) => it.id), group.left.length].join();
  const [before, places] = [list.items, new Map(list.items.map((group, at) => [group.home, at]))];
  regroup(threshold());
  const place = (group) => places.get(group.home) ?? list.last + 0.5;
  const holds = (group) => places.has(group.home) && looks(before[place(group)]) === looks(group) && ![...group.rows, ...group.left].some((it) => touched.has(it));
  const [used, isShown] = [groupOf.get(row), shownBy()];
  const shown = groups.filter((group) => places.has(group.home) || group === used || isShown(group)).map((group) => [place(group), group]);
  list.revise(shown.sort((a, b) => a[0] - b[0]).map((it) => it[1]), (group) => (holds(group) ? place(group) : -1));
  summarise();
}

const splitOff = (row) => change(moving(row, ownHome(row)), groupOf.get(row).leader);
const join = (group, other) => change(joining(group, other), group.leader);
const merge = (group) => group.held && join(group, groupOf.get(ROWS[group.held.leader]));
const chooseJoin = (group) => chooseGroup("Join this group to another", group.leader, (other) => join(group, other));
const chooseMove = (row) => chooseGroup("Move this row to another group", row, (other) => change(moving(row, other.home), groupOf.get(row).leader));

const action = (label, click, applies = true) => element("button", { class: applies ? "" : "idle", click }, label);
const headed = (heading, ...buttons) => element("div", { class: "top" }, heading, element("div", { class: "choices" }, ...buttons));

function indexedCells(row) {
  const named = row.indexed.map((cell, at) => cell && cell !== typedText(row) && `${DATA.indexed[at].slice("match_".length)}: ${shortened(cell)}`);
  return named.filter(Boolean).flatMap((it) => [" · ", element("bdi", {}, it)]);
}

const describe = (row, ...tags) => (row.line ? about(row, ...tags) : element("div", { class: "about" }, ...tags, "in the index", ...indexedCells(row)));

// Its marks hold only beside the row that it was scored with.
function textOf(row, beside, kind = "") {
  const applies = beside && beside.said !== row.said && ROWS[row.leader]?.said === beside.said;
  const again = lookAgain(row, "another group or representative", () => change([[row, decisions.stale(row).value]], row));
  return [element("div", { class: `text ${kind}`, dir: "auto" }, ...(applies ? marked(row.text) : [plainText(row.text)])), wholeText(row.typed), again];
}

function member(group, row) {
  const score = scoreWith(group.leader, row);
  const tags = [score !== undefined && tag(score.toFixed(2), "good"), group.guests.has(row) && tag("added by you", "plain")];
  const separate = () => change([amended(row, { joins: undefined })], group.leader);
  const leave = decided(row).joins && group.guests.has(row) ? action("keep apart", separate) : action("split off", () => splitOff(row), row.line);
  const flags = flagsWith(group.leader, row);
  return element(
    "div", { class: "member" },
    headed(describe(row, ...tags), action("represent", () => change(leading(row), row)), action("move…", () => chooseMove(row), row.line), leave),
    ...textOf(row, group.leader), flags && why({ flags }));
}

function absentee(group, row) {
  const where = tag(groupOf.get(row).home === ownHome(row) ? "split off" : "moved", "bad");
  return element(
    "div", { class: "member apart" },
    headed(describe(row, where), action("put back", () => change(moving(row, undefined), row))),
    element("div", { class: "text", dir: "auto" }, plainText(row.text)));
}

function nearMatch(group) {
  const near = ROWS[group.held.leader];
  const heading = element("div", { class: "about" }, tag(group.held.score.toFixed(2), "warn"), `not merged with ${placeOf(near)}`);
  return element(
    "div", { class: "near" }, headed(heading, action("merge", () => merge(group))),
    element("div", { class: "text", dir: "auto" }, plainText(near.text)), why(group.held));
}

function draw(group) {
  const { leader, members, held, left } = group;
  const most = shownMembers.get(group.home) ?? SHOWN_MEMBERS;
  const hidden = Math.max(0, members.length - most) + Math.max(0, left.length - most);
  const showMore = () => {
    shownMembers.set(group.home, most + 10 * SHOWN_MEMBERS);
    list.redraw(groupOf.get(leader));
  };
  return element(
    "article", { class: held ? "warn" : members.length ? "good" : "plain" },
    headed(describe(leader, tag(counted(group.size, "row"), "plain")), action("join…", () => chooseJoin(group), groups.length > 1)),
    ...textOf(leader, held && ROWS[held.leader], "asked"),
    held && nearMatch(group),
    ...members.slice(0, most).map((row) => member(group, row)),
    ...left.slice(0, most).map((row) => absentee(group, row)),
    hidden > 0 && element("button", { click: showMore }, `Show more of the other ${count(hidden)}`));
}

let drawnAt; // the threshold

function refresh() {
  regroup((drawnAt = threshold()));
  list.show(groups.filter(shownBy()).map((group) => [weakest(group), group]).sort((a, b) => a[0] - b[0]).map(([, group]) => group), draw);
  const moved = +threshold().toFixed(3);
  caveat.hidden = threshold() === DATA.threshold;
  caveat.textContent = `This page cannot give the command's groups for ${moved}, as it has only the scores needed for ${+DATA.threshold.toFixed(3)}. `
    + `These are an estimate. Run dedupe again with --threshold ${moved}: your changes are kept.`;
  summarise();
}

list.pageCards = 40;
const threshold = thresholdSlider(refresh);
choice("filter", "Show", named(FILTERS), refresh);
searchBox(refresh);
const caveat = element("p", { id: "estimate", class: "again", role: "status" });
byId("tools").append(caveat);
offerDownload({
  all: () => OWN,
  shown: () => list.items.flatMap((group) => group.rows).filter((row) => row.line),
  table: (rows) => rowTable(rows, threshold()),
});
downloadButton("download-groups", "Download a row for each group", () => saveCsv("groups", groupTable(threshold())));
const weakestOwn = (group) => group.members.find((row) => row.line);
listenToKeys({ s: (group) => weakestOwn(group) && splitOff(weakestOwn(group)), m: merge, g: chooseJoin });
byId("help").append(
  `Keys: s splits off the weakest row, m merges a near match, and g joins another group. ${SHARED_KEYS} `,
  element("mark", { class: "missing" }, "Marked"), " words are not in the representative.");
start({
  changed: (rows) => (drawnAt === threshold() ? revise(rows) : refresh()),
  upgrade: (_, row) => ({ home: ownHome(row) }),
  holds: (group, row) => group === groupOf.get(row),
});
