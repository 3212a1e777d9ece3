// The browser's storage, as JSON. What it refuses is kept until the page closes, with a warning.
const storage = {
  refused: new Map(),
  keys(prefix) {
    const stored = this.attempt(() => Object.keys(localStorage)) ?? [];
    return [...stored.filter((key) => !this.refused.has(key)), ...this.refused.keys()].filter((key) => key.startsWith(prefix));
  },
  get(key) {
    if (this.refused.has(key)) return this.refused.get(key);
    return this.attempt(() => JSON.parse(localStorage.getItem(key))) ?? undefined;
  },
  set(key, value) {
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
