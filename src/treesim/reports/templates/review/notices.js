// What a page says about decisions from earlier, and how it follows those made elsewhere.
const ANSWERED = "answered ";
const hooks = { changed() {}, upgrade: (value) => value, holds: (item, row) => item === row };
const rowsNamed = (names, wanted = new Set(names)) => (names.length ? DATA.rows : []).filter((row) => wanted.has(row.id) || wanted.has(row.also));
const isThreshold = (name) => name.startsWith("threshold from ");

function announce(names) {
  decisions.tell();
  hooks.changed(rowsNamed(names));
  showNotices();
}

function catchUp() {
  const names = decisions.reload();
  if (names.length) announce(names);
}

function apply(changes) {
  decisions.step(changes);
  announce(changes.map(([name]) => name));
}

function undo() {
  const names = decisions.undo();
  announce(names);
  const rows = rowsNamed(names);
  // Of several rows that were decided together, the one that was last in focus.
  const holds = (item) => rows.some((row) => hooks.holds(item, row));
  const last = [list.last - 1, list.last].find((at) => list.items[at] && holds(list.items[at]));
  list.focus(last ?? list.items.slice(0, list.cards.length).findIndex(holds));
}

// An offer has the `name` under which its answer is kept, and the `changes` that it would make.
function offersOfAlikeJobs() {
  return jobs.alike.map((job) => ({
    name: ANSWERED + job.id,
    source: `“${job.title}”, which has many of the same rows`,
    changes: [...recordsOf([job.id])].filter(([name]) => ROW_BY_ID.has(name) && !decisions.records.has(name)),
  }));
}

// Earlier pages knew a job by its file's name alone, so what they stored may be another job's.
function offersOfEarlierPages() {
  return storage.keys(`treesim:${DATA.old_key.split(":")[0]}:`).map((key) => {
    const name = ANSWERED + key;
    const answers = storage.keys(RECORDS).filter((it) => it.endsWith(`:${name}`));
    const taken = new Set(answers.flatMap((it) => storage.get(it)?.value ?? []));
    const stored = new Map(Object.entries(storage.get(key) ?? {}).filter(([id]) => !taken.has(id)));
    const found = DATA.rows.filter((row) => !decisions.records.has(row.id)).flatMap((row) =>
      row.olds.flatMap((id, at) => {
        const value = stored.has(id) ? hooks.upgrade(stored.get(id), row, at) : undefined;
        return value === undefined ? [] : [[row.id, { value, basis: row.basis }, id]];
      }));
    const threshold = `threshold from ${DATA.threshold}`;
    if (key === `treesim:${DATA.old_key}` && stored.has(threshold)) found.push([threshold, { value: stored.get(threshold) }, threshold]);
    return { name, source: "an older version of this page, which could not tell one file from another", changes: found, takes: found.map((it) => it[2]) };
  });
}

function offerNotice({ name, source, changes, takes = [] }) {
  const size = counted(new Set(changes.map(([id]) => id)).size, "decision");
  function use() {
    opening = undefined;
    apply([...changes, [name, { value: takes }]]);
  }
  return element(
    "p", { class: "offer" }, element("span", {}, `This browser has ${size} from ${source}. Are they for this job?`),
    element("button", { click: use }, "Use them"),
    element("button", { click: () => apply([[name, { value: [] }]]) }, "Leave them"));
}

// As the page opened. Counting later decisions here would move the rows under the pointer.
let opening;

function restoredNotice() {
  let others; // the rows' other IDs, which few pages need
  const isOwn = (name) => ROW_BY_ID.has(name) || (others ??= new Set(DATA.rows.map((row) => row.also))).has(name);
  const names = () => [...decisions.records.keys()].filter((name) => isThreshold(name) || isOwn(name));
  opening ??= {
    time: names().reduce((last, name) => Math.max(last, decisions.records.get(name).at), 0),
    restored: DATA.rows.filter((row) => decisions.has(row)).length,
    stale: DATA.rows.filter((row) => hooks.isStale(row)).length,
    absent: [...decisions.records.keys()].filter((name) => !isOwn(name) && /^[\da-f]{16}/.test(name)).length,
    threshold: decisions.records.has(`threshold from ${DATA.threshold}`),
  };
  const remains = names().some((name) => decisions.records.get(name).at <= opening.time);
  const sentences = [
    hooks.given && `Took ${counted(hooks.given, "decision")} from --reviewed.`,
    remains && opening.restored && `Restored ${counted(opening.restored, "decision")} from this browser.`,
    remains && opening.threshold && "Restored your threshold.",
    opening.stale && DATA.rows.some((row) => hooks.isStale(row)) && `Offered for another look, because the row or its reference has changed: ${count(opening.stale)}.`,
    opening.absent && `Kept for rows that are not in this file: ${count(opening.absent)}.`,
  ].filter(Boolean);
  const clean = remains && element("button", { id: "clean", click: () => apply(names().map((name) => [name])) }, "Start clean");
  return sentences.length ? [element("p", { id: "restored" }, element("span", {}, sentences.join(" ")), clean)] : [];
}

function showNotices() {
  const offers = [...offersOfAlikeJobs(), ...offersOfEarlierPages()].filter((it) => it.changes.length && !decisions.records.has(it.name));
  byId("notices").replaceChildren(...restoredNotice(), ...offers.map(offerNotice));
  byId("notices").hidden = !byId("notices").firstChild;
}

// For a card: the decision that no longer holds, and a way to make it again.
const lookAgain = (row, earlier, keep) =>
  hooks.isStale(row)
    ? element("p", { class: "again" }, element("span", {}, `Your earlier decision was: ${earlier}. The row, its reference or its review has changed since.`), element("button", { click: keep }, "keep"))
    : null;

function start(own) {
  Object.assign(hooks, { isStale: (row) => !!decisions.stale(row) }, own);
  const button = element("button", { id: "undo", click: undo }, "Undo");
  byId("actions").prepend(button);
  decisions.watch(() => (button.disabled = !decisions.steps.length));
  let timer;
  addEventListener("storage", () => {
    clearTimeout(timer);
    timer = setTimeout(catchUp, 30);
  });
  addEventListener("focus", catchUp);
  announce([]);
}
