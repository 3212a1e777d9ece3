// The browser's storage, as JSON. What it refuses is kept until the page closes, with a warning.
const storage = {
  refused: new Map(),
  keys(prefix) {
    // Listing thousands is slow, so the list lasts until a change, or until the page is next idle.
    if (!this.listed) queueMicrotask(() => (this.listed = undefined));
    this.listed ??= this.attempt(() => Object.keys(localStorage)) ?? [];
    const all = this.refused.size ? [...new Set([...this.listed, ...this.refused.keys()])] : this.listed;
    return all.filter((key) => key.startsWith(prefix));
  },
  get(key) {
    if (this.refused.has(key)) return this.refused.get(key);
    return this.attempt(() => JSON.parse(localStorage.getItem(key))) ?? undefined;
  },
  set(key, value) {
    this.listed = undefined;
    this.refused.set(key, value);
    this.attempt(() => {
      if (value === undefined) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify(value));
      this.refused.delete(key);
    });
  },
  attempt(action) {
    try {
      return action();
    } catch {
      byId("unsaved").hidden = false;
    }
  },
};
