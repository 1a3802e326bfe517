import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Icon } from "./icon.tsx";

export interface Tab<Id> {
  id: Id;
  title: string;
  hint?: string;
  close?(): void;
}

interface TabsProps<Id> {
  label: string;
  tabs: readonly Tab<Id>[];
  selected: Id;
  onSelect(id: Id): void;
}

export function Tabs<Id extends string>(props: TabsProps<Id>): JSX.Element {
  const { label, tabs, selected, onSelect } = props;
  const list = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const strip = list.current;
    const tab = strip?.querySelector<HTMLElement>("[aria-selected=true]");
    if (!strip || !tab) return;
    // Not scrollIntoView, which would also scroll a page that embeds this one.
    const least = tab.offsetLeft + tab.offsetWidth - strip.clientWidth + 24;
    strip.scrollLeft = Math.min(tab.offsetLeft - 24, Math.max(strip.scrollLeft, least));
    if (strip.contains(document.activeElement)) tab.focus();
  }, [selected]);

  function onKeyDown(event: KeyboardEvent): void {
    const index = tabs.findIndex((tab) => tab.id === selected);
    if (event.key === "Delete") tabs[index]?.close?.();
    const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
    const tab = next === undefined ? undefined : tabs.at(next % tabs.length);
    if (!tab || event.altKey) return;
    event.preventDefault();
    onSelect(tab.id);
  }

  return (
    <div class="tabs" role="tablist" aria-label={label} ref={list} onKeyDown={onKeyDown}>
      {tabs.map(({ id, title, hint, close }) => (
        <button
          key={id}
          type="button"
          role="tab"
          title={hint}
          aria-selected={id === selected}
          aria-keyshortcuts={close && "Delete"}
          tabIndex={id === selected ? 0 : -1}
          onClick={({ target }) =>
            (target as Element).closest(".tab-close") ? close?.() : onSelect(id)
          }
          onAuxClick={({ button }) => button === 1 && close?.()}
        >
          <span class="ellipsis">{title}</span>
          {close && (
            <span class="tab-close">
              <Icon name="close" />
            </span>
          )}
        </button>
      ))}
    </div>
  );
}
