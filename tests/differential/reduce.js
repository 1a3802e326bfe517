/** Drops statements and unwraps blocks for as long as `stillFails` holds of the program. */
export async function reduce(program, stillFails) {
  const root = structuredClone(program);

  async function attempt(body, index, count, replacement) {
    const removed = body.splice(index, count, ...replacement);
    if (await stillFails(root)) return true;
    body.splice(index, replacement.length, ...removed);
    return false;
  }

  // Going backwards removes the uses of a variable before its declaration.
  async function shrink(body) {
    let changed = false;
    for (const count of [8, 1]) {
      for (let index = body.length - count; index >= 0; index -= count) {
        if (await attempt(body, index, count, [])) changed = true;
      }
    }
    for (let index = body.length - 1; index >= 0; index--) {
      const inner = body[index].body;
      if (inner && ((await attempt(body, index, 1, inner)) || (await shrink(inner))))
        changed = true;
    }
    return changed;
  }

  while (await shrink(root));
  return root;
}
