const summary = data;
const OPEN_FINDINGS = 3;
const MOST_PLOTTED_RUNS = 32;

const shape = (name, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

/** The body is made on opening, so that a thousand findings load as fast as one. */
function folded(title, open, makeBody) {
  const details = tag("details", "", tag("summary", "", title));
  const unfold = () => details.children.length > 1 || details.append(makeBody());
  details.addEventListener("toggle", unfold);
  if (open) unfold();
  details.open = open;
  return details;
}

function listing(text, isMarked) {
  return tag("pre", "", text.split("\n").map((line, i) => (isMarked(line, i) ? tag("mark", "", line + "\n") : line + "\n")));
}

function bytecode({ bytecode: text, divergence }) {
  let inClass = false;
  let inMethod = false;
  return listing(text, (line) => {
    if (!divergence?.instruction) return false;
    const header = line.match(/^(?:\w+ )*(?:class|interface) (\S+)/);
    if (header) inClass = header[1] === divergence.class;
    if (/^\S/.test(line)) inMethod = line.endsWith(`method ${divergence.method}:${divergence.descriptor}`);
    return inClass && inMethod && line.trimStart().startsWith(`${divergence.offset}:`);
  });
}

function diverging(divergence) {
  if (!divergence) return null;
  if (!divergence.instruction) return part("First diverging instruction", divergence.summary);
  const place = `${divergence.class}.${divergence.method}${divergence.descriptor}, offset ${divergence.offset}`;
  return part("First diverging instruction", facts([
    ["Instruction", tag("code", "", divergence.instruction)],
    ["In", tag("code", "", place)],
    ["Inputs", divergence.inputs.length && tag("code", "", divergence.inputs.join(", "))],
    ["On the oracle", tag("code", "good", divergence.oracle)],
    ["On the subject", tag("code", "bad", divergence.subject)],
    ["JVMS", divergence.section],
  ]));
}

function outcome(role, side, other, style) {
  const otherLines = other.observation.split("\n");
  return part(role,
    facts([["Result", tag("code", style, side.result)], ["JVM", side.name], ["Version", side.version]]),
    side.observation && listing(side.observation.trimEnd(), (line, i) => line !== otherLines[i]),
    side.log && part("Log", tag("pre", "", side.log)));
}

function findingBody(record) {
  const about = facts([
    ["Known", record.known],
    ["Symptoms", record.symptoms.join("; ")],
    ["Recurs", record.recurs],
    ["First different at", record.step && tag("code", "", record.step)],
    ["Odd one out", record.others.length && record.odd_one_out],
    ...record.others.map((other) => [`Agrees with ${other.agrees_with}`, other.name]),
    ["Found by", record.run],
    ["Case", [record.origin, record.change, record.seed && `seed ${record.seed}`].filter(Boolean).join(", ")],
  ]);
  const size = `Reduced from ${counted(record.original.instructions, "instruction")} to ${number(record.min.instructions)}`;
  const commands = [`cd findings/${record.id}`, record.oracle.command, record.subject.command].join("\n");
  return tag("div", "",
    tag("div", "columns", part(size, bytecode(record)), tag("div", "", diverging(record.divergence), part("About", about))),
    tag("div", "columns", outcome("Oracle", record.oracle, record.subject, "good"), outcome("Subject", record.subject, record.oracle, "bad")),
    record.trace && part("Trace on jvmdiff's own VM", tag("pre", "", record.trace)),
    part("To reproduce it, from this page's folder", tag("pre", "wrap", commands)));
}

function findings(title, records, open) {
  const finding = (record, i) => {
    const sizes = `${record.verdict}, ${counted(record.min.instructions, "instruction")}, seen ${counted(record.occurrences, "time")}`;
    const heading = [tag("code", "", record.id), tag("b", "", record.signature), tag("span", "quiet", sizes)];
    return folded(heading, i < open, () => findingBody(record));
  };
  return records.length ? tag("section", "findings", tag("h2", "", title), records.map(finding)) : null;
}

/** `lines` holds a list of [seconds, value] for each run. */
function plot(title, lines) {
  const [left, right, top, bottom] = [52, 350, 8, 118];
  const [seconds, most] = [0, 1].map((axis) => Math.max(0, ...lines.flat().map((point) => point[axis])));
  if (!most) return null;
  const at = ([x, y]) => `${left + ((right - left) * x) / seconds},${bottom - ((bottom - top) * y) / most}`;
  const label = (x, y, anchor, text) => shape("text", { x, y, "text-anchor": anchor }, text);
  return part(title, shape("svg", { viewBox: "0 0 360 138", role: "img", "aria-label": title },
    [top, bottom].map((y) => shape("line", { x1: left, x2: right, y1: y, y2: y })),
    label(left - 6, top + 4, "end", number(most)), label(left - 6, bottom + 4, "end", "0"),
    label(left, bottom + 15, "start", "0 s"), label(right, bottom + 15, "end", `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`),
    lines.map((points) => shape("polyline", { points: points.map(at).join(" ") }))));
}

function plots() {
  const timelines = summary.runs.map((run) => run.timeline).filter((samples) => samples?.length > 1).slice(-MOST_PLOTTED_RUNS);
  const levels = (column) => timelines.map((samples) => samples.map((sample) => [sample[0], sample[column]]));
  const rates = (column) => levels(column).map((points) => points.slice(1)
    .map(([time, count], i) => [time, (count - points[i][1]) / (time - points[i][0])])
    .filter(([time], i) => time - points[i][0] > 0.2));
  const all = [
    plot("Cases compared a second", rates(2)),
    summary.cases > summary.compared && plot("Cases executed a second", rates(1)),
    plot("Opcodes executed", levels(3)),
    plot("Rules broken", levels(4)),
    plot("Edges of the VM covered", levels(5)),
  ].filter(Boolean);
  return all.length && tag("section", "", tag("h2", "", "Over time, a line for each run"), tag("div", "columns", all)) || null;
}

function breakdowns() {
  const groups = [
    ["Verdicts", summary.verdicts],
    ["Permitted, by rule", summary.permitted_by_rule],
    ["Inconclusive, by reason", summary.inconclusive_by_reason],
    ["Discarded, by reason", summary.discarded_by_reason],
    ["Suspected, and cleared by a second look", summary.false_alarms],
    ["Methods", summary.compiled_methods],
  ].filter(([, counts]) => Object.keys(counts).length);
  return tag("div", "columns", groups.map(([title, counts]) => part(title, table([], Object.entries(counts)))));
}

function blindSpots() {
  const opcodes = Object.entries(summary.opcodes_executed);
  const rules = Object.entries(summary.rules);
  const changes = Object.entries(summary.changes);
  const opcode = ([name, count]) => tag("div", count ? "" : "bad", tag("code", "", name), number(count));
  const rule = ([name, row]) => [tag("code", row.rejected ? "" : "bad", name), row.section, row.accepted, row.rejected];
  const executed = `Opcodes: ${opcodes.filter(([, count]) => count).length} of ${opcodes.length} executed`;
  return tag("section", "", tag("h2", "", "What the cases reached"),
    summary.sampled_cases ? folded(`${executed}, in a sample of ${counted(summary.sampled_cases, "case")}`, false,
      () => tag("div", "cells", opcodes.map(opcode))) : null,
    folded(`Rules: ${rules.filter(([, row]) => row.rejected).length} of ${rules.length} broken by some case`, false,
      () => table(["Rule", "JVMS", "Just kept, and accepted", "Broken, and rejected"], rules.map(rule))),
    changes.length ? folded(`Limit probes and other changes: ${changes.length} kinds`, false,
      () => table(["Change", "Accepted", "Rejected"], changes.map(([name, row]) => [name, row.accepted, row.rejected]))) : null);
}

function runs() {
  const jvms = (run) => run.jvms.map((jvm) => tag("div", "", `${jvm.role}: ${jvm.name} `, tag("span", "quiet", jvm.version)));
  const row = (run) => [run.started, [tag("code", "", run.command), !run.finished && tag("div", "bad", "did not finish")], jvms(run), run.seconds, run.cases];
  return tag("section", "", tag("h2", "", "Runs"), table(["Started", "Command", "JVMs", "Seconds", "Cases"], summary.runs.map(row)));
}

function headline() {
  const figure = (value, name) => tag("div", "quiet", tag("b", "", number(value)), name);
  const title = summary.new_findings ? counted(summary.new_findings, "new finding") : summary.compared ? "no new findings" : "nothing was compared";
  return tag("header", "",
    tag("h1", summary.new_findings || !summary.compared ? "bad" : "good", `jvmdiff: ${title}`),
    summary.damaged_files ? tag("p", "bad", `${counted(summary.damaged_files, "file")} in this folder cannot be read.`) : null,
    tag("div", "figures", figure(summary.cases, "cases executed"), figure(summary.compared, "compared"),
      figure(summary.compared / (summary.seconds || 1), "compared a second"),
      summary.instructions ? figure(summary.instructions_per_second, "case instructions a second") : null,
      figure(summary.inconclusive, "inconclusive"),
      figure(summary.permitted, "permitted"), figure(summary.known_findings, "known findings")));
}

fill(document.querySelector("main"), {}, [
  headline(),
  findings("New findings", summary.records.filter((record) => record.known === null), OPEN_FINDINGS),
  findings("Known findings", summary.records.filter((record) => record.known !== null), 0),
  plots(),
  tag("section", "", tag("h2", "", "Counts"), breakdowns()),
  blindSpots(),
  runs(),
]);
