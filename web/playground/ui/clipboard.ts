/** Says whether it worked. Safari allows it only during a click, so the text may be still to come. */
export async function copy(text: string | Promise<string>): Promise<boolean> {
  try {
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    return true;
  } catch {
    return false;
  }
}
