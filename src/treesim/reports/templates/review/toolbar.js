// The controls that choose which rows are shown.
function control(label, input, changed) {
  input.addEventListener(input.matches("select") ? "change" : "input", changed);
  byId("controls").append(element("label", {}, label, input));
  return input;
}

const choice = (id, label, options, changed) =>
  control(label, element("select", { id }, ...options.map(([value, name]) => element("option", { value }, name))), changed);

// The threshold that a person chose is kept, until the page is made with another.
function thresholdSlider(changed) {
  const name = `threshold from ${DATA.threshold}`;
  const value = () => decisions.setting(name) ?? DATA.threshold;
  const step = (DATA.high - DATA.low) / 100;
  const slider = element("input", { id: "threshold", type: "range", min: DATA.low, max: DATA.high, step, value: value() });
  const shown = element("output", {}, `${+value().toFixed(3)}`);
  const move = (to) => {
    decisions.setSetting(name, to);
    changed();
  };
  decisions.watch(() => {
    slider.value = value();
    shown.value = +value().toFixed(3);
  });
  control("Threshold", slider, () => move(+slider.value)).after(shown);
  byId("controls").append(element("button", { id: "reset", click: () => move() }, "Reset"));
  return value;
}

const named = (options) => Object.entries(options).map(([value, [name]]) => [value, name]);

let searched = "";
const searchBox = (changed) =>
  control("", element("input", { id: "search", type: "search", placeholder: "Search", "aria-label": "Search" }), ({ target }) => {
    searched = target.value.trim().toLowerCase();
    changed();
  });

const matchesSearch = (texts) => !searched || texts().join("\n").toLowerCase().includes(searched);
