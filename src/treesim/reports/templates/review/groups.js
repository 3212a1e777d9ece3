// A row without a line is a row of the index, which only stands for its group.
const ROWS = DATA.rows;
const OWN = ROWS.filter((row) => row.line);
const SHOWN_MEMBERS = 20;
const isSplit = (row) => decisions.get(row) === "split";
// A near match that a doubt kept apart joins only if a person says so.
const isHeld = (row) => !!row.held && row.score >= threshold();
const isMerged = (row) => isHeld(row) && decisions.get(row) === "merge";
const textOf = (row) => plainText(row.text);
const LEADING = new Set(OWN.filter((row) => !row.held && row.score >= DATA.threshold).map((row) => ROWS[row.leader]));
let groups = [];

// A row only ever joins a representative that it was scored with, so no chain can form.
function regroup() {
  const byLeader = new Map(ROWS.filter((row) => !row.line).map((leader) => [leader, { leader, members: [] }]));
  const copies = new Map();
  for (const row of OWN.filter(textOf)) {
    const joins = !row.held && row.score >= threshold() && !LEADING.has(row) && byLeader.get(ROWS[row.leader]);
    if (joins) joins.members.push(row);
    // Copies of one text stay together, even where they leave their group.
    else if (copies.has(textOf(row))) copies.get(textOf(row)).members.push(row);
    else copies.set(textOf(row), byLeader.set(row, { leader: row, members: [] }).get(row));
  }
  const homes = new Map([...byLeader.values()].flatMap((group) => [group.leader, ...group.members].map((row) => [row, group])));
  for (const group of [...byLeader.values()].filter((it) => isMerged(it.leader))) {
    const home = homes.get(ROWS[group.leader.leader]);
    for (const row of [group.leader, ...group.members]) homes.set(row, home), home.members.push(row);
    byLeader.delete(group.leader);
  }
  groups = [...byLeader.values()];
  for (const group of groups) group.members.sort((a, b) => scoreIn(group, a) - scoreIn(group, b));
}

const scoreIn = (group, row) => (textOf(row) === textOf(group.leader) ? DATA.high : row.score);
const kept = (group) => group.members.filter((row) => !isSplit(row));
const flagsIn = (group, row) => (textOf(row) === textOf(group.leader) ? "" : row.flags);
const weakest = (group) => (isHeld(group.leader) ? -1e9 : group.members.length ? scoreIn(group, group.members[0]) : Infinity);

// For each row that has a text: its representative, its score, and its group's size.
function outcome() {
  const found = new Map();
  for (const group of groups) {
    const size = kept(group).length + !!group.leader.line;
    found.set(group.leader, [group.leader, DATA.high, size]);
    for (const row of group.members) found.set(row, isSplit(row) ? [row, DATA.high, 1] : [group.leader, scoreIn(group, row), size]);
  }
  return found;
}

function summarise() {
  const found = outcome();
  const rows = OWN.filter((row) => found.has(row));
  const repeats = (row) => found.get(row)[0] !== row;
  const repeated = rows.filter(repeats).length;
  showSummary([
    ["Rows", count(OWN.length), rows.length < OWN.length && `(${count(OWN.length - rows.length)} empty)`],
    ["Groups", count(new Set(rows.map((row) => found.get(row)[0])).size)],
    ["Repeats", count(repeated), percent(repeated, rows.length)],
    ["Split off", count(groups.flatMap((group) => group.members).filter(isSplit).length)],
    ["For you to decide", count(groups.filter(FILTERS.held[1]).length)],
  ]);
  const points = rows.filter((row) => "score" in row).map((row) => [row.score, repeats(row) ? "good" : "bad"]);
  showHistogram(points, DATA.low, DATA.high, { bad: "stays apart", good: "joins" });
}

function split(group, rows, apart) {
  decisions.set(rows.map((row) => [row, apart ? "split" : undefined]));
  list.redraw(group);
  summarise();
}

function merge(row, together) {
  decisions.set([[row, together ? "merge" : undefined]]);
  refresh();
}

function nearMatch(row) {
  const near = ROWS[row.leader];
  const heading = element("div", { class: "about" }, tag(row.score.toFixed(2), "warn"), `not merged with ${placeOf(near)}`);
  return element(
    "div", { class: "near" },
    element("div", { class: "top" }, heading, element("div", { class: "choices" }, element("button", { click: () => merge(row, true) }, "merge"))),
    element("div", { class: "text", dir: "auto" }, textOf(near)),
    why(row));
}

const placeOf = (row) => (row.line ? `${DATA.unit} ${row.line}` : "the index");

function indexedCells(row) {
  const named = row.indexed.map((cell, at) => cell && cell !== textOf(row) && `${DATA.indexed[at].slice("match_".length)}: ${shortened(cell)}`);
  return named.filter(Boolean).flatMap((it) => [" · ", element("bdi", {}, it)]);
}

function draw(group) {
  const { leader, members } = group;
  const member = (row) => {
    const score = scoreIn(group, row);
    const button = isMerged(row) && !isSplit(row)
      ? element("button", { click: () => merge(row, false) }, "keep apart")
      : element("button", { click: () => split(group, [row], !isSplit(row)) }, isSplit(row) ? "put back" : "split off");
    return element(
      "div", { class: isSplit(row) ? "member apart" : "member" },
      element("div", { class: "top" }, about(row, tag(score.toFixed(2), isSplit(row) ? "bad" : "good")), element("div", { class: "choices" }, button)),
      element("div", { class: "text", dir: "auto" }, ...marked(textOf(row) === textOf(leader) ? [[textOf(row), ""]] : row.text)),
      flagsIn(group, row) && why(row));
  };
  const shown = members.slice(0, group.shown ?? SHOWN_MEMBERS);
  const showMore = () => {
    group.shown = shown.length + 10 * SHOWN_MEMBERS;
    list.redraw(group);
  };
  const size = kept(group).length + !!leader.line;
  const tags = tag(`${count(size)} row${size === 1 ? "" : "s"}`, "plain");
  return element(
    "article", { class: isHeld(leader) ? "warn" : kept(group).length ? "good" : "plain" },
    leader.line ? about(leader, tags) : element("div", { class: "about" }, tags, "in the index", ...indexedCells(leader)),
    element("div", { class: "text asked", dir: "auto" }, ...(isHeld(leader) ? marked(leader.text) : [textOf(leader)])),
    isHeld(leader) && nearMatch(leader),
    ...shown.map(member),
    shown.length < members.length && element("button", { click: showMore }, `Show more of the ${count(members.length - shown.length)} stronger links`));
}

const FILTERS = {
  joined: ["Repeats and near matches", (group) => group.members.length || isHeld(group.leader)],
  held: ["For you to decide", (group) => isHeld(group.leader)],
  flagged: ["Flagged", (group) => isHeld(group.leader) || group.members.some((row) => flagsIn(group, row))],
  alone: ["Rows that stand alone", (group) => !group.members.length && group.leader.line],
  changed: ["Changed by you", (group) => group.members.some((row) => isSplit(row) || isMerged(row))],
};

function refresh() {
  regroup();
  const cells = (group) => [textOf(group.leader), ...[group.leader, ...group.members].flatMap((row) => row.others ?? row.indexed)];
  const shown = groups.filter((group) => FILTERS[byId("filter").value][1](group) && matchesSearch(() => cells(group)));
  list.show(shown.sort((a, b) => weakest(a) - weakest(b) || 0), draw);
  byId("status").textContent = `Groups shown: ${count(shown.length)}, near matches and the weakest links first.`;
  summarise();
}

const threshold = thresholdSlider(refresh);
choice("filter", "Show", named(FILTERS), refresh);
searchBox(refresh);
const rowsOf = (shown) => shown.flatMap((group) => [group.leader, ...group.members]).filter((row) => row.line);
offerDownload({ all: () => OWN, shown: () => rowsOf(list.items), table(rows) {
  const found = outcome();
  const numbers = new Map();
  const cells = (row) => {
    if (!found.has(row)) return [];
    const [leader, score, size] = found.get(row);
    if (!numbers.has(leader)) numbers.set(leader, numbers.size + 1);
    return [numbers.get(leader), size, leader === row ? "yes" : "no", textOf(leader), +score.toFixed(3), leader.line ? "no" : "yes", ...(leader.indexed ?? [])];
  };
  const names = ["group", "group_size", "is_representative", "representative", "similarity"];
  if (DATA.indexed.length) names.push("in_index", ...DATA.indexed);
  const flags = (row) => {
    if (!found.has(row)) return "Empty cell.";
    const leader = found.get(row)[0];
    if (leader !== row) return flagsIn({ leader }, row);
    return isHeld(row) ? row.held : "";
  };
  const flagged = OWN.some(flags);
  const padded = (row, own) => [...names.map((_, at) => own[at] ?? ""), ...(flagged ? [flags(row)] : [])];
  return [[...names, ...(flagged ? ["flags"] : [])], rows.map((row) => [row, padded(row, cells(row))])];
} });
listenToKeys({ s: (group) => split(group, kept(group).slice(0, 1), true), m: (group) => isHeld(group.leader) && merge(group.leader, true) });
byId("help").append(
  `Keys: s splits off the weakest row, and m merges a near match. ${SHARED_KEYS} `,
  element("mark", { class: "missing" }, "Marked"), " words are not in the representative.");
start({ changed: refresh, upgrade: () => "split", holds: (group, row) => group.leader === row || group.members.includes(row) });
