import { realLua, runCommand } from "./command.js";
import { configurations, runPackage } from "./package.js";

/** `name` is "real", one of the package's configurations, or a command line that takes a script. */
export function runnerFor(name, version) {
  if (Object.hasOwn(configurations, name)) {
    return (source, how) => runPackage({ ...configurations[name], version }, source, how);
  }
  const command = name === "real" ? realLua(version) : name.split(" ");
  return (source, how) => runCommand(command, source, how);
}
