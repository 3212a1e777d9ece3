// A card shows what was compared of a mail. `typed` is all of it, if that is more.
const wholeText = (typed) =>
  typed && element("details", { class: "whole" }, element("summary", {}, "whole text"), element("div", { class: "text", dir: "auto" }, typed));
