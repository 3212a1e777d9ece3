// From a memory, a segment takes one match at most. A decision on the segment itself refuses all.
function pickOf(query) {
  if (query.settled || decisions.has(query)) return undefined;
  const usable = query.matches.filter((match) => match.usable);
  const unasked = usable.filter((match) => isGood(match) && !decisions.has(match)).sort((a, b) => a.order - b.order);
  return usable.find((match) => decisions.get(match)) ?? unasked[0];
}

const isChosen = (match) => pickOf(queryOf(match)) === match;
const isReviewed = (query) => [query, ...query.matches].some((row) => decisions.has(row));
// Only an exact match, or a person's pick, is green. Any other needs editing.
const toneOf = (match) => (!isChosen(match) ? "plain" : decisions.has(match) || (match.percent === 100 && !match.flags) ? "good" : "warn");
const only = (query, chosen, value) => [query, ...query.matches].map((row) => [row, row === chosen ? value : undefined]);
const clearing = (query) => only(query);
const refusing = (query) => only(query, query, false);
const choosing = (match, verdict) => (verdict ? only(queryOf(match), match, true) : [[match, false]]);
const confirming = (query) => (pickOf(query) ? choosing(pickOf(query), true) : refusing(query));
const canPick = (match) => match.usable && !queryOf(match).settled;

// The file's bytes in parts, of which each pick replaces a few.
function filledFile() {
  const parts = [...DATA.file.parts];
  for (const match of QUERIES.map(pickOf).filter(Boolean)) {
    for (const [at, part] of match.edits) parts[at] = part;
  }
  return new Blob(parts.map((part) => Uint8Array.from(atob(part), (byte) => byte.charCodeAt(0))));
}

const MODE = {
  nouns: ["Segment", "Segments"],
  help: "1 to 9 pick that match, 0 picks none, and y confirms.",
  onDigit: (match) => canPick(match) && (decide(queryOf(match), choosing(match, true)), list.move(1)),
  buttons: (match) => [canPick(match) && toggle("pick", isChosen(match), "good", () => decide(queryOf(match), choosing(match, true)))],
  offerDownloads() {
    const line = (query) => {
      const pick = pickOf(query);
      const cells = pick || !query.matches.length ? matchCells(query, pick) : MATCH_NAMES.map(() => "");
      return [query, [pick && plainText(pick.target), ...cells, yesNo(isReviewed(query))]];
    };
    offerDownload({ all: () => QUERIES, table: (rows) => [["translation", ...MATCH_NAMES, "reviewed"], rows.map(line)], unit: "rows" });
    if (!DATA.file) return;
    const save = () => saveFile(DATA.file.name, filledFile(), "application/octet-stream");
    downloadButton("download-file", `Download the whole ${DATA.file.format} file`, save);
  },
};
