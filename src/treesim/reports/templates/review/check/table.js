// The download. It has the columns of -o, and --reviewed and fit read it.
function pointsCell(row) {
  const states = statesOf(row);
  const line = ([, text, , doubtful, weight], at) =>
    `${states[at]}${doubtful && !isReviewed(row) ? "?" : ""}: ${text}${weight === 1 ? "" : ` (${weight} marks)`}`;
  return row.points.map(line).join("\n");
}

const yesOrNo = (it) => (it ? "yes" : "no");
const TEXTS = { question: (row) => DATA.questions[row.question], answer: (row) => plainText(row.answer), reference: referencesOf };
const ADDED = {
  verdict: verdictOf,
  reviewed: (row) => yesOrNo(isReviewed(row)),
  checker_verdict: (row) => row.verdict,
  probability: (row) => row.probability,
  doubtful: (row) => yesOrNo(row.doubtful),
  reasons: (row) => row.reasons,
  ...(DATA.added.includes("best_reference") && { best_reference: (row) => plainText(row.reference) }),
  ...(DATA.baseline && { change: changeOf }),
  flags: (row) => row.flags,
  mark: (row) => markOf(row),
  points: pointsCell,
  ...(DATA.added.includes("evidence") && { evidence: TEXTS.answer }),
  checker_mark: (row) => row.mark,
  ...(ROWS[0].formCell && { form_cell: (row) => row.formCell }),
};

function downloadTable(rows) {
  const own = [...DATA.texts, ...Object.keys(ADDED)];
  const inputs = DATA.inputs.map(([name]) => (own.map(nameKey).includes(nameKey(name)) ? `${name} (input)` : name));
  const cells = (row, rest = [...(row.inputs ?? [])]) => [
    ...DATA.inputs.map(([, text]) => (text ? TEXTS[text](row) : rest.shift())),
    ...[...Object.values(TEXTS), ...Object.values(ADDED)].map((cell) => cell(row)),
  ];
  return [[...inputs, ...own], rows.map((row) => [row, cells(row)])];
}
