// The keyboard. `actions` maps a key to what it does with the row in focus.
const SHARED_KEYS = "j and k move, u undoes, t goes to the toolbar, / to the search, and Esc back.";

// A menu takes letters, and Enter presses a button.
const isControls = ({ target, key }) => target.matches("select") || (key === "Enter" && !target.matches(".row"));

function listenToKeys(actions) {
  const shared = {
    j: () => list.move(1),
    k: () => list.move(-1),
    u: () => byId("undo").click(),
    t: () => byId("controls").querySelector("select, input, button").focus(),
    "/": () => byId("search").focus(),
    Escape: () => list.move(0),
  };
  document.addEventListener("keydown", (event) => {
    const typing = event.target.matches("textarea, [type=search], [type=text], [type=number]");
    if (event.ctrlKey || event.metaKey || event.altKey || (typing && event.key !== "Escape")) return;
    const at = list.current();
    const key = (event.target.matches(".row") && { ArrowDown: "j", ArrowUp: "k" }[event.key]) || event.key;
    if (Object.hasOwn(shared, key)) shared[key]();
    else if (at >= 0 && !isControls(event) && Object.hasOwn(actions, key)) actions[key](list.items[at]);
    else return;
    event.preventDefault();
  });
}
