// In a search, any number of a query's matches may be right.
const isChosen = (match) => decisions.get(match) ?? isGood(match);
const isReviewed = (query) => query.matches.some((match) => decisions.has(match));
const toneOf = (match) => (!isChosen(match) ? "bad" : decisions.has(match) || match.score >= threshold() ? "good" : "warn");
const choosing = (match, verdict) => [[match, verdict]];
const clearing = (query) => query.matches.map((match) => [match, undefined]);
const confirming = (query) => query.matches.map((match) => [match, isChosen(match)]);
const refusing = (query) => query.matches.map((match) => [match, false]);

const MODE = {
  nouns: ["Query", "Queries"],
  help: "1 to 9 switch that match, 0 refuses all, and y confirms.",
  onDigit: (match) => decide(queryOf(match), choosing(match, !isChosen(match))),
  buttons: (match) =>
    [["match", true, "good"], ["no match", false, "bad"]].map(([label, verdict, tone]) =>
      toggle(label, isChosen(match) === verdict, tone, () => decide(queryOf(match), choosing(match, verdict)))),
  offerDownloads(shownOf) {
    // As in -o, a query without a match keeps a row.
    const rowsOf = (queries, own) => queries.flatMap((query) => (query.matches.length ? own(query) : [query]));
    const line = (row) =>
      row.line ? [row, [...matchCells(row), "", "no"]] : [queryOf(row), [...matchCells(queryOf(row), row), yesNo(isChosen(row)), yesNo(decisions.has(row))]];
    offerDownload({
      all: () => rowsOf(QUERIES, (query) => query.matches),
      shown: () => rowsOf(list.items, shownOf),
      table: (rows) => [[...MATCH_NAMES, "match", "reviewed"], rows.map(line)],
    });
  },
};
