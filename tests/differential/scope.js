// What the generator knows at one place in a program. Its rules keep programs comparable:
// - A variable keeps its type, so most programs run to their end.
// - Work is counted as it is generated, so every program ends soon.
// - Only pure functions are called inside expressions, since Lua leaves their order open.

const subtypes = {
  number: ["integer", "float"],
  record: ["object"],
  any: ["integer", "float", "number", "string", "boolean", "list", "record", "object"],
};

/** What a loop up to HOT is charged as. */
export const HOT_TURNS = 1000;
/** The most statements that one loop or call may run. */
export const BUDGET = 12 * HOT_TURNS;

export const fits = (type, wanted) => type === wanted || subtypes[wanted]?.includes(type);

export class Scope {
  variables = [];
  /** How often this place runs, for each call of its function. */
  turns = 1;
  depth = 0;
  /** The function being generated: its cost so far, what it returns and what it may do. */
  owner = { cost: 0, impure: true, vararg: true };
  /** In a loop: the label that continues it, and in a hot loop, its counter. */
  loop = undefined;
  /** Whether a pcall is near, so that an error does not end the program. */
  guarded = false;

  constructor(random, version) {
    let count = 0;
    Object.assign(this, { random, version, newName: (prefix) => `${prefix}${++count}` });
  }

  block(changes = {}) {
    const inner = { variables: [...this.variables], depth: this.depth + 1 };
    return Object.assign(Object.create(this), inner, changes);
  }

  /** The body of a function that may be called from anywhere. */
  function(owner) {
    return this.block({ owner: { cost: 0, ...owner }, turns: 1, loop: undefined, guarded: false });
  }

  /** The body of a function that is called once, right here. */
  immediate(owner, changes = {}) {
    const { impure, yields } = this.owner;
    const inner = { cost: 0, impure, yields, caller: this.owner, ...owner };
    return this.block({ owner: inner, loop: undefined, ...changes });
  }

  /** Counts the work of a statement or call, unless it is too much. */
  spend(cost) {
    if (cost > 1 && cost * this.turns > BUDGET) return false;
    for (let owner = this.owner; owner; owner = owner.caller) owner.cost += cost * this.turns;
    return true;
  }

  declare(type, details = {}) {
    const name = this.newName(type[0]);
    const variable = { name, type, owner: this.owner, writable: true, ...details };
    this.variables.push(variable);
    return variable.name;
  }

  /** A variable that passes the test; recent ones are likelier. */
  find(test) {
    const found = this.variables.filter(test);
    if (found.length > 0) return this.random.pick(this.random.chance(50) ? found.slice(-3) : found);
  }

  readable(type) {
    return this.find((variable) => fits(variable.type, type))?.name;
  }

  writable(test = () => true) {
    const allowed = ({ owner, writable }) =>
      writable && (this.owner.impure || owner === this.owner);
    return this.find((it) => it.type !== "function" && allowed(it) && test(it));
  }
}
