import "./tokens.css";
import "./base.css";
import "./layout.css";
import "./ui/ui.css";
import "./editor/editor.css";
import { render } from "preact";
import { App } from "./app.tsx";
import { project } from "./state/project.ts";
import { welcome } from "./storage/welcome.ts";

project.value = welcome;
render(<App />, document.body);
