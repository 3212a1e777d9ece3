// What the page of groups saves. Away from the run's threshold, a column says that it is an estimate.
const estimate = (threshold) => (threshold === DATA.threshold ? [[], []] : [["estimated_for_threshold"], [threshold]]);
const INDEX_NAMES = DATA.indexed.length ? ["in_index", ...DATA.indexed] : [];

function indexCells(group) {
  const known = group && [group.leader, ...group.rows].find((row) => !row.line);
  return INDEX_NAMES.map((_, at) => (at ? known?.indexed[at - 1] : known ? "yes" : "no"));
}

function flagsOf(row) {
  const group = groupOf.get(row);
  if (!group) return "Empty cell.";
  return group.held === row ? row.held : flagsWith(group.leader, row);
}

function rowTable(rows, threshold) {
  const [noted, note] = estimate(threshold);
  const cells = (row) => {
    const group = groupOf.get(row);
    const score = group && scoreWith(group.leader, row);
    const own = group ? [group.number, group.size, group.leader === row ? "yes" : "no", typedText(group.leader), score && +score.toFixed(3)] : Array(5).fill("");
    const changed = decisions.has(row) || group?.guests.has(row);
    return [row, [...own, ...indexCells(group), flagsOf(row), changed ? "yes" : "no", ...note]];
  };
  return [["group", "group_size", "is_representative", "representative", "similarity", ...INDEX_NAMES, "flags", "reviewed", ...noted], rows.map(cells)];
}

// Each group by its representative's cells, or by its first row's if the index represents it.
function groupTable(threshold) {
  const [noted, note] = estimate(threshold);
  const listed = DATA.id === null ? `${DATA.unit}s` : `all_${DATA.others[DATA.id]}`;
  const names = ["group", "group_size", listed, ...INDEX_NAMES, ...noted];
  const taken = new Set(names.map(nameKey));
  const lines = groups.filter((group) => group.size).map((group) => {
    const rows = group.rows.filter((row) => row.line);
    const members = rows.map((row) => (DATA.id === null ? row.line : row.others[DATA.id])).join("; ");
    const { others } = group.leader.line ? group.leader : rows[0];
    return [...(DATA.guarded ? others.map(unguarded) : others), group.number, group.size, members, ...indexCells(group), ...note];
  });
  return [[...DATA.others.map((name) => (taken.has(nameKey(name)) ? `${name} (input)` : name)), ...names], ...lines];
}
