// Rows are drawn a page at a time, so that thousands open at once.
const list = {
  pageCards: 50,
  show(items, draw, heading = () => null) {
    Object.assign(this, { items, draw, heading, cards: [], last: 0 });
    byId("rows").replaceChildren();
    this.extend();
    byId("rows").dispatchEvent(new Event("shown"));
  },
  extend() {
    const drawn = this.cards.length;
    for (const item of this.items.slice(this.cards.length, this.cards.length + this.pageCards)) {
      const heading = this.heading(item, this.items[this.cards.length - 1]);
      this.cards.push(this.card(item));
      byId("rows").append(...[heading, this.cards.at(-1)].filter(Boolean));
    }
    byId("more").hidden = this.cards.length === this.items.length;
    scrollToEvidence(this.cards.slice(drawn));
  },
  card(item) {
    const card = this.draw(item);
    card.classList.add("card", "row");
    card.tabIndex = 0;
    card.addEventListener("focusin", () => (this.last = this.cards.indexOf(card)));
    return card;
  },
  repaint(items = this.items) {
    const [wanted, focused] = [new Set(items), this.current()];
    const places = [...this.cards.keys()].filter((at) => wanted.has(this.items[at]));
    for (const at of places) this.cards[at].replaceWith((this.cards[at] = this.card(this.items[at])));
    scrollToEvidence(places.map((at) => this.cards[at]));
    if (places.includes(focused)) this.cards[focused].focus({ preventScroll: true });
  },
  // Shows other items without starting again. `kept` gives the place of a card that still holds.
  revise(items, kept) {
    const cards = items.slice(0, Math.max(this.cards.length, this.pageCards)).map((item) => this.cards[kept(item)] ?? this.card(item));
    const staying = new Set(cards);
    for (const card of this.cards.filter((it) => !staying.has(it))) card.remove();
    cards.forEach((card, at) => card.isConnected || (at ? cards[at - 1].after(card) : byId("rows").prepend(card)));
    Object.assign(this, { items, cards });
    byId("more").hidden = cards.length === items.length;
    byId("rows").dispatchEvent(new Event("shown"));
  },
  redraw(item) {
    this.repaint([item]);
    this.cards[this.items.indexOf(item)].focus({ preventScroll: true });
  },
  focus(at) {
    while (at >= this.cards.length && at < this.items.length) this.extend();
    this.cards[at]?.focus({ preventScroll: true });
    this.cards[at]?.scrollIntoView({ block: "nearest" });
  },
  current() {
    return this.cards.indexOf(document.activeElement.closest(".row"));
  },
  move(step) {
    // After a click elsewhere, a key goes back to the last row.
    this.focus(this.current() < 0 ? this.last : Math.max(0, this.current() + step));
  },
};
byId("more").addEventListener("click", () => list.extend());
new IntersectionObserver(([end]) => end.isIntersecting && list.items && list.extend(), { rootMargin: "600px" }).observe(byId("more"));
// The first click may have changed what lies under the pointer.
document.addEventListener("click", (event) => event.detail > 1 && event.target.closest("#rows button, #notices button") && event.stopPropagation(), true);

// A long text opens at its evidence. Only a text that may overflow is measured, which takes a layout.
function scrollToEvidence(cards) {
  const mayOverflow = ({ textContent: text }) => text.length > 300 || text.split("\n").length > 8;
  const boxes = cards.flatMap((card) => [...card.querySelectorAll(".text")]).filter(mayOverflow);
  const marks = boxes.map((box) => [box, box.querySelector("mark.conflict") ?? box.querySelector("mark")]);
  const tops = marks.map(([box, mark]) => (mark && mark.offsetTop > 0.7 * box.clientHeight ? mark.offsetTop - box.clientHeight / 3 : 0));
  boxes.forEach((box, at) => (box.scrollTop = tops[at]));
}
