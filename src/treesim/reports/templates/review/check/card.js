// One answer's card. Whatever a decision changes in it keeps its size, so no button moves.
const MOST_ADDED = 3;
const STATE_TONES = { stated: "good", missing: "warn", contradicted: "bad" };
const toneOf = (verdict) => (verdict === "correct" ? "good" : verdict ? "bad" : "plain");
const asPercent = (mark) => `${Math.round(100 * mark)}%`;

function pointList(row) {
  const line = (label, text, quote) => element(
    "li", {}, label, element("div", {}, element("div", { dir: "auto" }, text), quote && element("q", { dir: "auto" }, quote)));
  const states = statesOf(row);
  const points = row.points.map(([, text, evidence, doubtful, weight], at) => {
    const options = STATES.map((it) => element("option", { value: it }, it + (it === states[at] && doubtful && !isReviewed(row) ? "?" : "")));
    const change = () => {
      decide(row, withState(row, at, menu.value));
      list.cards[list.items.indexOf(row)].querySelectorAll("select")[at].focus({ preventScroll: true });
    };
    const menu = element("select", { class: STATE_TONES[states[at]], "aria-label": text, change }, ...options);
    menu.value = states[at];
    return line(menu, weight === 1 ? text : `${text} (${weight} marks)`, evidence);
  });
  const additions = row.additions ?? [];
  const added = additions.slice(0, MOST_ADDED).map((text) => line(tag("added", "plain"), "", text));
  const more = additions.length > MOST_ADDED && line(tag("added", "plain"), `and ${additions.length - MOST_ADDED} more`);
  return element("ul", { class: "points" }, ...points, ...added, more);
}

function choices(row) {
  const verdict = verdictOf(row);
  const button = (name, attributes, click) => element("button", { ...attributes, tabindex: -1, click }, name);
  const verdicts = VERDICTS.map((each) => {
    const was = each === row.verdict && each !== verdict && { title: "The checker's verdict" };
    return button(each, { class: toneOf(each), "aria-pressed": each === verdict, ...was }, () => decide(row, withVerdict(row, each)));
  });
  const first = isReviewed(row)
    ? button("clear", { class: "confirm" }, () => decide(row))
    : button("confirm", { class: verdict ? "confirm" : "confirm idle" }, () => decide(row, confirmed(row)));
  return element("div", { class: "choices" }, first, ...verdicts);
}

function tags(row) {
  const [mark, change, copies] = [earnedBy(row), changeOf(row), identicalTo(row).length];
  const status = isOpen(row) ? "doubtful" : isReviewed(row) ? (isOverruled(row) ? "changed" : "confirmed") : "";
  return [
    row.probability !== null && tag(row.probability.toFixed(2), "plain"),
    tag(mark === null ? "no mark" : `mark ${asPercent(mark)}`, "plain fixed"),
    tag(status || "not read", `fixed ${isOpen(row) ? "warn" : status ? "read" : "plain"}`),
    DATA.baseline && tag(change || "as before", `fixed ${{ better: "good", worse: "bad" }[change] ?? "plain"}`),
    copies > 1 && tag(`${count(copies)} identical`, "plain"),
  ];
}

function draw(row) {
  const [question, earlier, [was, before] = []] = [DATA.questions[row.question], earlierDecision(row), row.before];
  const label = row.references ? `Reference, the best of ${row.references}` : "Reference";
  const differs = row.before && (before !== plainText(row.answer) || was !== row.verdict);
  return element(
    "article", { class: isOpen(row) ? "warn" : toneOf(verdictOf(row)) },
    element("div", { class: "top" }, about(row, ...tags(row)), choices(row)),
    question && !(byId("grouped").checked && question === DATA.items[row.item]) && element("div", { class: "text asked", dir: "auto" }, question),
    element(
      "div", { class: "texts" }, markedText("Answer", row.answer),
      differs && markedText(`Answer before: ${was ?? "no verdict"}`, [[before, ""]]), markedText(label, row.reference)),
    row.points.length > 1 && pointList(row),
    why(row.points.length > 1 ? { ...row, reasons: row.remarks } : row),
    earlier && lookAgain(row, `${earlier.verdict}, mark ${asPercent(markOf(row, earlier))}`, () => decide(row, earlier, earlierDecision)));
}
