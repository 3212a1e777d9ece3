// The groups: first as the scores give them, and then as a person has changed them.
// A row without a line is a row of the index. Rows with the same `said` have the same message.
const ROWS = DATA.rows;
const OWN = ROWS.filter((row) => row.line);
const LEADING = new Set(OWN.filter((row) => !row.held && row.score >= DATA.threshold).map((row) => ROWS[row.leader]));
const typedText = (row) => row.typed ?? plainText(row.text);

// A decision has any of: the `home` that its row was moved to, `joins` from one home to another,
// and whether the row `leads`. A home is the ID of a row whose group is meant, or a name for a new one.
const UNDECIDED = {};
const decided = (row) => decisions.get(row) ?? UNDECIDED;
const ownHome = (row) => `apart ${row.said}`;
let groups = [];
let groupOf = new Map();

// A row only ever joins a representative that it was scored with, so no chain can form.
function leadersAt(threshold) {
  const leaders = new Map(ROWS.filter((row) => !row.line).map((row) => [row, row]));
  const copies = new Map();
  for (const row of OWN.filter((it) => it.said)) {
    const near = ROWS[row.leader];
    const joins = !row.held && row.score >= threshold && !LEADING.has(row) && leaders.get(near) === near;
    // Copies of one text stay together, even where they leave their group.
    if (!joins && !copies.has(row.said)) copies.set(row.said, row);
    leaders.set(row, joins ? near : copies.get(row.said));
  }
  return leaders;
}

let scored = {}; // the last threshold's leaders, and the rows that have one

function regroup(threshold) {
  if (scored.threshold !== threshold) {
    const leaders = leadersAt(threshold);
    scored = { threshold, leaders, rows: ROWS.filter((it) => leaders.has(it)) };
  }
  const { leaders } = scored;
  const current = (home) => leaders.get(ROW_BY_ID.get(home))?.id ?? home;
  const changed = ROWS.filter((row) => decisions.has(row));
  const joined = new Map();
  const root = (home) => (joined.has(home) ? root(joined.get(home)) : home);
  for (const pair of changed.flatMap((row) => Object.entries(decided(row).joins ?? {}))) {
    const [from, to] = pair.map((home) => root(current(home)));
    if (from !== to) joined.set(from, to);
  }
  const byHome = new Map();
  const at = (home) => byHome.get(home) ?? byHome.set(home, { home, rows: [], guests: new Set(), left: [] }).get(home);
  groupOf = new Map();
  const moved = new Map(changed.filter((row) => leaders.has(row) && decided(row).home).map((row) => [row, current(decided(row).home)]));
  for (const row of scored.rows) {
    const first = leaders.get(row).id;
    const home = moved.get(row) ?? first;
    const group = at(root(home));
    groupOf.set(row, group);
    group.rows.push(row);
    if (joined.has(home) || (home !== first && home !== ownHome(row))) group.guests.add(row);
  }
  for (const row of moved.keys()) {
    const origin = byHome.get(root(leaders.get(row).id));
    if (origin && origin !== groupOf.get(row)) origin.left.push(row);
  }
  groups = [...byHome.values()];
  groups.filter((it) => it.rows[0].line).forEach((group, at) => (group.number = at + 1));
  for (const group of groups) arrange(group, threshold);
}

function arrange(group, threshold) {
  const rows = group.guests.size ? [...group.rows.filter((row) => !group.guests.has(row)), ...group.guests] : group.rows;
  const leader = rows.find((row) => decided(row).leads) ?? rows.find((row) => !row.line) ?? rows[0];
  const weakness = (row) => scoreWith(leader, row) ?? -Infinity;
  group.leader = leader;
  group.size = rows.filter((row) => row.line).length;
  group.members = rows.filter((row) => row !== leader).sort((a, b) => weakness(a) - weakness(b) || 0);
  // A near match that a doubt kept apart joins only if a person says so.
  const held = rows.find((row) => row.id === group.home);
  group.held = held?.held && held.score >= threshold && groupOf.get(ROWS[held.leader]) !== group ? held : null;
}

// A pair that a person put together may never have been scored.
const isTied = (row, other) => ROWS[row.leader]?.said === other.said;
const tieOf = (a, b) => (isTied(b, a) ? b : isTied(a, b) ? a : undefined);
const scoreWith = (leader, row) => (row.said === leader.said ? DATA.high : tieOf(leader, row)?.score);
const flagsWith = (leader, row) => (row.said === leader.said ? "" : (tieOf(leader, row)?.flags ?? ""));

// The changes that each step makes, for `decisions.set`.
function amended(row, fields) {
  const kept = Object.entries({ ...decided(row), ...fields }).filter(([, value]) => value !== undefined);
  return [row, kept.length ? Object.fromEntries(kept) : undefined];
}

// Copies go together, but one copy of the representative can leave alone.
function moving(row, home) {
  const { leader, rows } = groupOf.get(row);
  const alone = home !== undefined && row.said === leader.said;
  const copies = alone ? [row] : rows.filter((it) => it.said === row.said && it.line);
  return copies.map((it) => amended(it, { home, leads: undefined }));
}

const joining = (group, other) => [amended(group.leader, { joins: { ...decided(group.leader).joins, [group.home]: other.home } })];
const leading = (row) => groupOf.get(row).rows.filter((it) => it === row || decided(it).leads).map((it) => amended(it, { leads: it === row || undefined }));
