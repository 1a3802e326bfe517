import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Shown, TablePage } from "../../worker/messages.ts";
import { luaWorker } from "../runtime/client.ts";
import { Icon } from "../ui/icon.tsx";

interface ValueProps {
  value: Shown;
  label?: JSX.Element;
  /** The ids of the tables that this one is shown inside. */
  inside?: readonly number[];
}

const colours: Record<string, string> = {
  string: "tok-string",
  number: "tok-number",
  boolean: "tok-atom",
  nil: "tok-atom",
};

export function Value({ value, label, inside = [] }: ValueProps): JSX.Element {
  const { id, type, text } = value;
  const isCycle = id !== undefined && inside.includes(id);
  if (id !== undefined && !isCycle) return <Table {...{ id, text, label, inside }} />;
  return (
    <div class="value">
      {label}
      <span class={colours[type] ?? "muted"}>{text}</span>{" "}
      {isCycle && <span class="chip">cycle</span>}
    </div>
  );
}

interface TableProps extends Omit<ValueProps, "value"> {
  id: number;
  text: string;
}

function Table({ id, text, label, inside = [] }: TableProps): JSX.Element {
  const [page, setPage] = useState<TablePage | "closed" | "gone">("closed");
  const path = [...inside, id];

  async function load(fields: TablePage["fields"]): Promise<void> {
    const next = await luaWorker
      .call((worker) => worker.openTable(id, fields.length))
      .catch(() => {});
    setPage(next ? { ...next, fields: [...fields, ...next.fields] } : "gone");
  }

  const open = page !== "closed";
  return (
    <div class="table">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => (open ? setPage("closed") : load([]))}
      >
        <Icon name={open ? "down" : "right"} />
        <span>
          {label}
          {text}
        </span>
      </button>
      {page === "gone" && <div class="fields muted">The state that held this table is gone.</div>}
      {typeof page === "object" && (
        <div class="fields">
          {page.fields.map(({ key, value }, index) => (
            <Value
              key={index}
              value={value}
              inside={path}
              label={<span class="key">{key} = </span>}
            />
          ))}
          {page.fields.length === 0 && <div class="value muted">no fields</div>}
          {page.hasMore && (
            <button type="button" class="value link" onClick={() => load(page.fields)}>
              Show more
            </button>
          )}
          {page.metatable && (
            <Value
              value={page.metatable}
              inside={path}
              label={<span class="chip">metatable</span>}
            />
          )}
        </div>
      )}
    </div>
  );
}
