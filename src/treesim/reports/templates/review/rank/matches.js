// Queries and their matches. A match is a row too, so that it can have a decision: true or false.
const QUERIES = DATA.rows.filter((row) => row.line);
const MATCHES = DATA.rows.filter((row) => !row.line);
for (const query of QUERIES) query.matches = [];
for (const match of MATCHES) QUERIES[match.query].matches.push(match);

const queryOf = (match) => QUERIES[match.query];
// A translator edits a match in nearly the same words, whatever it scores.
const isGood = (match) => !match.objection && (match.near || match.score >= threshold());
const yesNo = (truth) => (truth ? "yes" : "no");

function decide(query, changes) {
  decisions.set(changes);
  list.redraw(query);
  summarise();
}

const toggle = (label, pressed, tone, click) => element("button", { class: tone, "aria-pressed": pressed, tabindex: -1, click }, label);

// The cells that -o gives a query with this match, or with none.
const MATCH_NAMES = [...DATA.added, "reasons", "flags"];
const matchCells = (query, match) =>
  match ? [...match.added, match.reasons, match.flags] : [...DATA.added.map(() => ""), "", query.text.length ? "No match." : "Empty cell."];
