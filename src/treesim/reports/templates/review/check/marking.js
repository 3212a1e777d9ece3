// An answer's verdict, points and mark: a person's, or else the checker's.
// A decision has a `verdict`, and may have `states` by each point's text, and a `mark`.
// One that came from a file is `given`, and a stored null takes it back.
const VERDICTS = ["correct", "contradictory", "incorrect"];
const STATES = ["stated", "missing", "contradicted"];
const ROWS = DATA.rows;

function decisionOn(row) {
  const own = decisions.get(row);
  return own === undefined ? row.given : own;
}

const isReviewed = (row) => !!decisionOn(row);
const verdictOf = (row) => decisionOn(row)?.verdict ?? row.verdict;
const statesOf = (row, decision = decisionOn(row)) => row.points.map(([state, text]) => (STATES.includes(decision?.states?.[text]) ? decision.states[text] : state));
const isOpen = (row) => (row.doubtful && !isReviewed(row)) || !!earlierDecision(row);

function shareOf(row, states) {
  const weights = row.points.map((point) => point[4]);
  const most = (list) => list.sort((a, b) => b - a).slice(0, row.needed).reduce((sum, it) => sum + it, 0);
  return most(weights.filter((_, at) => states[at] === "stated")) / (most(weights) || 1);
}

function markOf(row, decision = decisionOn(row)) {
  if (!decision) return row.mark;
  if (decision.mark != null || decision.verdict === "correct") return decision.mark ?? 1;
  // An answer that has every point and is still wrong earns nothing.
  const share = shareOf(row, statesOf(row, decision));
  return share < 1 ? Math.floor(1000 * share + 0.5) / 1000 : 0;
}

// `earned` is the checker's mark as totals count it, in whole points.
const isOverruled = (row, decision = decisionOn(row)) => !!decision && (decision.verdict !== row.verdict || ![row.mark, row.earned].includes(markOf(row, decision)));
const earnedBy = (row) => (isOverruled(row) ? markOf(row) : row.earned);

// What a person decided before the reference changed. It waits for another look.
function earlierDecision(row) {
  const earlier = decisions.stale(row)?.value ?? (decisions.has(row) ? undefined : row.lapsed);
  const isGiven = earlier && row.given?.verdict === earlier.verdict && row.given.mark === markOf(row, earlier);
  return isGiven ? undefined : earlier;
}

// Confirming keeps the mark that is shown. After any other decision, the mark follows the points.
const confirmed = (row) => decisionOn(row) ?? (row.verdict && { verdict: row.verdict, mark: row.earned });

function withVerdict(row, verdict) {
  const now = decisionOn(row);
  // A lone point says what the verdict says.
  const lone = row.points.length === 1 && { [row.points[0][1]]: { correct: "stated", incorrect: "missing" }[verdict] ?? "contradicted" };
  return { verdict, states: lone || now?.states };
}

function withState(row, place, state) {
  const states = statesOf(row).map((it, at) => (at === place ? state : it));
  const verdict = shareOf(row, states) >= 1 ? "correct" : states.includes("contradicted") ? "contradictory" : "incorrect";
  return { verdict, states: Object.fromEntries(row.points.map((point, at) => [point[1], states[at]])) };
}

function changeOf(row) {
  if (!row.before) return DATA.baseline ? "new" : "";
  const [was, is] = [row.before[0], verdictOf(row)].map((it) => it === "correct");
  return was === is ? "" : is ? "better" : "worse";
}

function groupedBy(key) {
  const groups = new Map();
  for (const row of ROWS) {
    const own = key(row);
    (groups.get(own) ?? groups.set(own, []).get(own)).push(row);
  }
  return groups;
}

const referencesOf = (row) => row.cell ?? plainText(row.reference);
// Case may matter, as between Co and CO.
const sameness = (row) => `${row.question}\0${referencesOf(row)}\0${plainText(row.answer).trim()}`;
const IDENTICAL = groupedBy(sameness);
const identicalTo = (row) => IDENTICAL.get(sameness(row));
