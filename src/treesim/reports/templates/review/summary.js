// The figures and the histogram above the rows.
function showSummary(figures) {
  const items = figures.map(([name, figure, note]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, figure, " ", element("small", {}, note || ""))));
  byId("summary").replaceChildren(...items);
}

// `points` are pairs of a value and its tone, and `legend` names each tone.
function showHistogram(points, low, high, legend) {
  const bins = Array.from({ length: 20 }, () => ({ total: 0 }));
  for (const [value, tone] of points) {
    const bin = bins[Math.max(0, Math.min(19, Math.floor((20 * (value - low)) / (high - low) + 1e-9)))];
    bin.total += 1;
    bin[tone] = (bin[tone] || 0) + 1;
  }
  const most = Math.max(1, ...bins.map((bin) => bin.total));
  const at = (share) => +(low + share * (high - low)).toFixed(2);
  const bars = bins.map((bin, number) => {
    const tones = Object.keys(legend).filter((tone) => bin[tone]);
    const title = `${at(number / 20)} to ${at((number + 1) / 20)}: ${count(bin.total)}`;
    const parts = tones.map((tone) => element("i", { class: tone, style: `flex: ${bin[tone]}` }));
    return element("div", { class: "bar", title, style: `height: ${(100 * bin.total) / most}%` }, ...parts);
  });
  const tallest = `The tallest bar holds ${count(most)}.`;
  const keys = Object.entries(legend).map(([tone, name]) => element("span", { class: tone }, name));
  byId("histogram").replaceChildren(
    element("div", { class: "bars", role: "img", "aria-label": `A histogram. ${tallest}` }, ...bars),
    element("div", { class: "axis" }, ...[0, 0.5, 1].map((share) => element("span", {}, `${at(share)}`))),
    element("div", { class: "legend" }, ...keys, tallest));
}
