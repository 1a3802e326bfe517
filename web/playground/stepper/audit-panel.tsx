// What a script can reach from an environment, and each way out.

import { type Audit, type AuditNode, showValue } from "lunette";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { stepWorker } from "../runtime/client.ts";
import { Empty } from "./parts.tsx";
import { view } from "./session.ts";

const MAX_FINDINGS = 50;
const MAX_BRANCHES = 24;
const MAX_NAMED_FUNCTIONS = 6;
/** Below this depth, only the ways out are drawn. */
const FULL_DEPTH = 3;
const MAX_DEPTH = 12;

interface Graph {
  nodes: AuditNode[];
  children: Map<number | undefined, number[]>;
  exits: Set<number>;
  /** The exits, and all on the way to them. */
  risky: Set<number>;
}

function graphOf({ nodes, findings }: Audit): Graph {
  const children: Graph["children"] = new Map();
  for (const [number, { parent }] of nodes.entries()) {
    if (!children.get(parent)?.push(number)) children.set(parent, [number]);
  }
  const exits = new Set(findings.map(({ node }) => node));
  const risky = new Set(exits);
  for (const number of risky) risky.add(nodes[number]?.parent ?? 0);
  return { nodes, children, exits, risky };
}

function Node({
  graph,
  number,
  depth,
}: {
  graph: Graph;
  number: number;
  depth: number;
}): JSX.Element {
  const { nodes, exits, risky } = graph;
  const { value, via, indirect, links } = nodes[number] as AuditNode;
  const children = graph.children.get(number) ?? [];
  const isPlainFunction = (child: number) =>
    nodes[child]?.value.type === "function" && !risky.has(child);
  const functions = children.filter(isPlainFunction).map((child) => nodes[child]?.via);
  const others = children.filter((child) => !isPlainFunction(child));
  const drawn = others
    .filter((child) => (risky.has(child) ? depth < MAX_DEPTH : depth < FULL_DEPTH))
    .sort((a, b) => Number(risky.has(b)) - Number(risky.has(a)))
    .slice(0, MAX_BRANCHES);
  const name = value.type === "string" ? '""' : showValue(value);
  const isRenamed = via !== undefined && name !== via && !name.endsWith(`.${via}`);
  return (
    <li class={risky.has(number) ? "risky" : ""}>
      <div class="node-line">
        {isRenamed && <code class="edge">{via}</code>}
        <code class={`node ${exits.has(number) ? "exit" : ""} ${indirect ? "indirect" : ""}`}>
          {name}
        </code>
        {exits.has(number) && <span class="way-out">way out</span>}
        {indirect && <span class="muted">read-only</span>}
        {functions.length > 0 && (
          <span class="muted" title={functions.join(", ")}>
            holds{" "}
            {functions.length > MAX_NAMED_FUNCTIONS
              ? `${functions.length} functions`
              : functions.join(", ")}
          </span>
        )}
      </div>
      {(others.length > 0 || links.length > 0) && (
        <ul>
          {drawn.map((child) => (
            <Node key={child} graph={graph} number={child} depth={depth + 1} />
          ))}
          {links.slice(0, 3).map((link) => (
            <li key={link.via}>
              <div class="node-line muted">
                <code class="edge">{link.via}</code> ↩{" "}
                <code>{showValue(nodes[link.node]?.value ?? value)}</code>
              </div>
            </li>
          ))}
          {others.length > drawn.length && (
            <li>
              <div class="node-line muted">{others.length - drawn.length} more</div>
            </li>
          )}
        </ul>
      )}
    </li>
  );
}

function Report({ audit }: { audit: Audit }): JSX.Element {
  const { findings } = audit;
  return (
    <>
      <p class={`outcome ${findings.length ? "miss" : "hit"}`}>
        {findings.length
          ? `${findings.length} ${findings.length === 1 ? "way" : "ways"} out of this environment.`
          : "No way out through tables or metatables."}{" "}
        The audit does not look inside your own functions, or at time and memory.
      </p>
      <ul class="findings">
        {findings.slice(0, MAX_FINDINGS).map(({ node, path, risk }) => (
          <li key={node}>
            <code>{path}</code> <span>{risk}</span>
          </li>
        ))}
      </ul>
      <h2 class="eyebrow">What a script can reach</h2>
      <ul class="graph">
        <Node graph={graphOf(audit)} number={0} depth={0} />
      </ul>
    </>
  );
}

export function AuditPanel(): JSX.Element {
  const { environments = [], serial = 0 } = view.value ?? {};
  const titles = environments.map(({ value, origin }) => `${showValue(value)} (${origin})`);
  const [choice, setChoice] = useState("");
  const [audit, setAudit] = useState<Audit>();
  const place = Math.max(0, titles.indexOf(choice));
  const chosen = environments[place]?.value;
  useEffect(() => {
    if (chosen)
      stepWorker
        .call((worker) => worker.audit(serial, chosen))
        .then(
          (it) => it && setAudit(it),
          () => {},
        );
  }, [chosen]);
  if (!chosen) {
    return (
      <Empty title="Is that sandbox closed?" topic="audit" invitation="Go to the next load">
        Give a chunk an environment with <code>load(code, name, "t", env)</code>. This panel follows
        every field and metatable from there, and shows each way out.
      </Empty>
    );
  }
  return (
    <div class="audit">
      <label class="row">
        Environment
        <select
          class="field grow"
          value={titles[place]}
          onChange={({ currentTarget }) => setChoice(currentTarget.value)}
        >
          {titles.map((title) => (
            <option key={title}>{title}</option>
          ))}
        </select>
      </label>
      {audit && <Report audit={audit} />}
    </div>
  );
}
