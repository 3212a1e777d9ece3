// Which of the jobs in this browser are this one. A job is its rows, never its file's name.
const jobs = {
  prefix: `treesim:job:${DATA.job.kind}:`,
  same: [], // with rows added or removed, so their decisions hold here
  alike: [], // their decisions are only offered
  load() {
    const others = storage.keys(this.prefix).map((key) => storage.get(key)).filter((job) => job?.whole && job.id !== DATA.job.id);
    this.same = others.filter((job) => job.distinct && DATA.job.distinct && overlap(job.whole, DATA.job.whole) === 1);
    this.alike = others.filter((job) => !this.same.includes(job) && overlap(job.short, DATA.job.short) >= 0.5);
  },
  ids() {
    return [DATA.job.id, ...this.same.map((job) => job.id)];
  },
  register() {
    if (!storage.get(this.prefix + DATA.job.id)) storage.set(this.prefix + DATA.job.id, DATA.job);
  },
};

// The share of the smaller job's rows that the larger has too, from the lowest hashes of each.
function overlap(...samples) {
  const [cut] = samples.map(({ lowest, count }) => (lowest.length < count ? lowest.at(-1) : "g")).sort();
  const [small, large] = samples.sort((a, b) => a.count - b.count);
  const [seen, known] = [small.lowest.filter((hash) => hash <= cut), new Set(large.lowest)];
  return seen.length < Math.min(8, small.count) ? 0 : seen.filter((hash) => known.has(hash)).length / seen.length;
}
