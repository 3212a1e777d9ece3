// A person's decisions. Each is stored by itself, so that no tab can overwrite another's.
// A record has a `value`, the `basis` that it was made against, and the time `at` which it was.
const RECORDS = `treesim:decision:${DATA.job.kind}:`;
const UNDO_STEPS = 200;
const ROW_BY_ID = new Map(DATA.rows.map((row) => [row.id, row]));

function recordsOf(ids) {
  const found = new Map();
  for (const prefix of ids.map((job) => `${RECORDS}${job}:`)) {
    for (const key of storage.keys(prefix)) {
      const name = key.slice(prefix.length);
      const record = storage.get(key);
      if (record && !(found.get(name)?.at >= record.at)) found.set(name, record);
    }
  }
  return found;
}

const decisions = {
  records: new Map(),
  steps: [], // to undo, each a list of a name, its record before, and the time of its record after, as JSON
  watchers: [],
  get(row) {
    const record = this.records.get(row.id);
    return record && record.basis === row.basis ? record.value : undefined;
  },
  has(row) {
    return this.get(row) !== undefined;
  },
  // A row's ID changes when it gains or loses a twin, and then it is not certain whose this is.
  stale(row) {
    return this.has(row) ? undefined : (this.records.get(row.id) ?? this.records.get(row.also));
  },
  set(changes) {
    this.step(changes.flatMap(([row, value]) => (value === undefined ? [[row.id], [row.also]] : [[row.id, { value, basis: row.basis }]])));
  },
  setting(name) {
    return this.records.get(name)?.value;
  },
  setSetting(name, value) {
    this.write([[name, value === undefined ? undefined : { value, at: Date.now() }]]);
  },
  // `changes` are pairs of a name and its new record, if it has one.
  step(changes) {
    const time = (name) => Math.max(Date.now(), (this.records.get(name)?.at ?? 0) + 1);
    const dated = changes
      .filter(([name, record]) => record || this.records.has(name))
      .map(([name, record]) => [name, record && { ...record, at: time(name) }]);
    if (!dated.length) return;
    this.steps = [...this.steps.slice(1 - UNDO_STEPS), JSON.stringify(dated.map(([name, record]) => [name, this.records.get(name), record?.at]))];
    this.write(dated);
  },
  // What another tab has changed since is left alone.
  undo() {
    const own = JSON.parse(this.steps.pop() ?? "[]").filter(([name, , at]) => this.records.get(name)?.at === (at ?? undefined));
    this.write(own.map(([name, before]) => [name, before ?? undefined]));
    return own.map(([name]) => name);
  },
  write(changes) {
    jobs.register();
    for (const [name, record] of changes) {
      for (const job of record ? [DATA.job.id] : jobs.ids()) storage.set(`${RECORDS}${job}:${name}`, record);
      if (record) this.records.set(name, record);
      else this.records.delete(name);
    }
    this.tell();
  },
  load() {
    jobs.load();
    this.records = recordsOf(jobs.ids());
  },
  // The names whose records are no longer what they were.
  reload() {
    const before = this.records;
    this.load();
    return [...new Set([...before.keys(), ...this.records.keys()])].filter((name) => before.get(name)?.at !== this.records.get(name)?.at);
  },
  watch(watcher) {
    this.watchers.push(watcher);
  },
  tell() {
    for (const watcher of this.watchers) watcher();
  },
};
decisions.load();

// Undo outlasts a reload, but belongs to its tab.
const STEPS_KEY = `treesim:undo:${DATA.job.kind}:${DATA.job.id}`;
decisions.steps = storage.attempt(() => sessionStorage.getItem(STEPS_KEY))?.split("\n").filter(Boolean) ?? [];
addEventListener("pagehide", () => storage.attempt(() => sessionStorage.setItem(STEPS_KEY, decisions.steps.join("\n"))));
