// Undo and redo, over typing, clicks and drags alike.

const MOST_STEPS = 300;

export class History {
  #past = [];
  #future = [];
  #gesture = null;

  constructor(present) {
    this.present = present;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** States that follow each other with the same `gesture`, such as one drag, are undone together. */
  record(state, gesture = Symbol()) {
    if (gesture !== this.#gesture) this.#past = [...this.#past, this.present].slice(-MOST_STEPS);
    [this.present, this.#future, this.#gesture] = [state, [], gesture];
  }

  undo() {
    this.#step(this.#past, this.#future);
  }

  redo() {
    this.#step(this.#future, this.#past);
  }

  #step(from, to) {
    if (!from.length) return;
    to.push(this.present);
    [this.present, this.#gesture] = [from.pop(), null];
  }
}
