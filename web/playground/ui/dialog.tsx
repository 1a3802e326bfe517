import { signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./icon.tsx";

/** The dialog in front of the page, if any. */
export const dialog = signal<JSX.Element | null>(null);

export function openDialog(content: JSX.Element): void {
  dialog.value = content;
}

export function closeDialog(): void {
  document.querySelector("dialog")?.close();
}

interface DialogProps {
  title: string;
  wide?: boolean;
  children: ComponentChildren;
}

export function Dialog({ title, wide, children }: DialogProps): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => element.current?.showModal(), []);
  return (
    <dialog
      ref={element}
      class={wide ? "wide" : undefined}
      aria-label={title}
      onPointerDown={({ target }) => target === element.current && closeDialog()}
      onClose={() => {
        dialog.value = null;
      }}
    >
      <div class="dialog-body">
        <div class="row">
          <h2 class="grow">{title}</h2>
          <IconButton icon="close" label="Close" onClick={closeDialog} />
        </div>
        {children}
      </div>
    </dialog>
  );
}
