// A dialog in which a person finds the group that a row, or a group, is to go to.
const OFFERED_GROUPS = 30;
const wordsOf = (row) => (row.words ??= new Set(plainText(row.text).toLowerCase().match(/[\p{L}\p{N}]+/gu)));

// Those that were scored with it come first, and then those with most of its words.
function likeliest(row, others) {
  const likeness = ({ leader }) => {
    const shared = [...wordsOf(row)].filter((word) => wordsOf(leader).has(word)).length;
    const score = scoreWith(leader, row);
    return (score > (DATA.low + DATA.high) / 2 ? 1 : 0) + shared / (wordsOf(row).size + wordsOf(leader).size - shared || 1);
  };
  return others.map((group) => [likeness(group), group]).sort((a, b) => b[0] - a[0]).map(([, group]) => group);
}

function chooseGroup(title, row, chosen) {
  const others = likeliest(row, groups.filter((group) => group !== groupOf.get(row)));
  const options = element("div", { class: "options" });
  const option = (group) =>
    element(
      "button", { click: (event) => event.detail < 2 && (dialog.close(), chosen(group)) },
      tag(counted(group.size, "row"), "plain"), element("bdi", {}, shortened(plainText(group.leader.text))));
  const fill = () => {
    const wanted = search.value.trim().toLowerCase();
    const found = others.filter((group) => !wanted || cellsOf(group).join("\n").toLowerCase().includes(wanted));
    const rest = found.length - OFFERED_GROUPS;
    const note = rest > 0 ? `Search to find the other ${count(rest)}.` : found.length ? "" : "No other group has those words.";
    options.replaceChildren(...found.slice(0, OFFERED_GROUPS).map(option), element("p", { class: "note" }, note));
  };
  const takeFirst = (event) => event.key === "Enter" && (event.preventDefault(), options.querySelector("button")?.click());
  const search = element("input", { type: "search", placeholder: "Search the groups", "aria-label": "Search the groups", input: fill, keydown: takeFirst });
  const dialog = element(
    "dialog", { class: "card", "aria-label": title, keydown: (event) => event.stopPropagation(), close: () => dialog.remove() },
    element("h2", {}, title), element("div", { class: "text asked", dir: "auto" }, shortened(plainText(row.text))),
    element("div", { class: "top" }, search, element("button", { click: () => dialog.close() }, "Cancel")), options);
  fill();
  document.body.append(dialog);
  dialog.showModal();
}

const cellsOf = (group) => group.rows.flatMap((row) => row.others ?? row.indexed);
