import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { changeProject, project } from "../state/project.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Icon, IconButton } from "../ui/icon.tsx";
import { commandFor } from "./zip.ts";

type Variable = [name: string, value: string];

export function EnvironmentDialog(): JSX.Element {
  const initial = Object.entries(project.value.environ);
  const [variables, setVariables] = useState<Variable[]>(initial.length > 0 ? initial : [["", ""]]);

  function update(next: Variable[]): void {
    setVariables(next);
    changeProject({ environ: Object.fromEntries(next.filter(([name]) => name !== "")) });
  }

  return (
    <Dialog title="Environment variables">
      <p class="muted">
        The program reads them with <code>os.getenv</code>. <code>LUA_PATH</code> and{" "}
        <code>LUA_CPATH</code> also tell <code>require</code> where to look. Links include them, so
        put no secret here.
      </p>
      {variables.map(([name, value], index) => (
        <div key={index} class="row">
          <input
            class="field mono"
            size={14}
            aria-label={`Name ${index + 1}`}
            placeholder="LUA_PATH"
            value={name}
            onInput={({ currentTarget }) =>
              update(variables.with(index, [currentTarget.value.replace(/[=\s]/g, ""), value]))
            }
          />
          <input
            class="field mono grow"
            aria-label={`Value ${index + 1}`}
            placeholder="./lib/?.lua;;"
            value={value}
            onInput={({ currentTarget }) =>
              update(variables.with(index, [name, currentTarget.value]))
            }
          />
          <IconButton
            icon="trash"
            label={`Remove variable ${index + 1}`}
            onClick={() => update(variables.toSpliced(index, 1))}
          />
        </div>
      ))}
      <div>
        <button type="button" class="button" onClick={() => setVariables([...variables, ["", ""]])}>
          <Icon name="plus" /> Add a variable
        </button>
      </div>
      <p class="muted">In a shell, from the unpacked zip:</p>
      <pre class="snippet">{commandFor(project.value)}</pre>
    </Dialog>
  );
}
