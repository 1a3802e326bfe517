// A row is { program, times }, where times[engine] is { cold, warm } or { failure, detail }.

const BASELINE = "wasmoon";

const line = (label, cells) => label.padEnd(30) + cells.map((cell) => cell.padStart(17)).join("");
const ratio = (value) => `${value.toFixed(2)}x`;
const speedUp = ({ times }, engine, phase) => times[BASELINE]?.[phase] / times[engine][phase];

export const heading = (title, engines) => `\n${line(title, engines)}`;

export function formatRow(row, engines, phase) {
  const cells = engines.map((engine) => {
    const { failure, [phase]: ms } = row.times[engine];
    if (failure) return failure;
    const speed = speedUp(row, engine, phase);
    const comparable = engine !== BASELINE && !Number.isNaN(speed);
    return ms.toFixed(1) + (comparable ? ratio(speed).padStart(8) : "");
  });
  return line(row.program.name, cells);
}

/** The geometric mean and the worst of each group, over the programs that an engine got right. */
export function formatSummary(rows, engines, phase) {
  if (!engines.includes(BASELINE)) return [];
  const groups = new Set(rows.map(({ program }) => program.group));
  return [...groups, ...(groups.size > 1 ? ["all"] : [])].flatMap((group) => {
    const members = rows.filter(({ program }) => group === "all" || program.group === group);
    const summarise = (label, summary) => {
      const cells = engines.map((engine) => {
        const speeds = members.map((row) => speedUp(row, engine, phase)).filter(Number.isFinite);
        if (engine === BASELINE || speeds.length === 0) return "";
        const partial = speeds.length < members.length;
        return (partial ? `(${speeds.length}/${members.length}) ` : "") + ratio(summary(speeds));
      });
      return line(`${group}: ${label}`, cells);
    };
    return [
      summarise("geometric mean", (all) => all.reduce((a, b) => a * b) ** (1 / all.length)),
      summarise("worst", (all) => Math.min(...all)),
    ];
  });
}
