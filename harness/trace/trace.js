// The data is the list of records that `jvmdiff trace --json` prints.
const LISTED_AROUND = 200;
const MOST_SLOTS = 64;
const MOST_FRAMES = 24;

const recordsOf = (event) => data.filter((record) => record.event === event);
const methods = new Map(recordsOf("method").map((record) => [record.id, record]));
const registers = new Map(recordsOf("registers").map((record) => [record.method, record]));
const steps = linkSteps();
const code = (text) => tag("code", "", text);
const identified = (id, node) => Object.assign(node, { id });

/** Gives each step its index, the step before it in its frame, its caller's step, and the events that it leads to. */
function linkSteps() {
  const linked = [];
  const threads = new Map();
  for (const record of data) {
    if (record.event === "collected") linked.at(-1)?.events.push(record);
    if (!record.depth) continue;
    if (!threads.has(record.thread_id)) threads.set(record.thread_id, { frames: [] });
    const thread = threads.get(record.thread_id);
    const level = record.depth - 1;
    if (record.event === "enter") {
      thread.frames.length = level;
    } else if (record.event === "step") {
      Object.assign(record, { index: linked.length, before: thread.frames[level], below: thread.frames[level - 1], events: [] });
      linked.push((thread.frames[level] = thread.last = record));
    } else {
      (record.event === "call" ? thread.frames[level] : thread.last)?.events.push(record);
    }
  }
  return linked;
}

/** Marks one line, and leaves out those that are far from it. */
function listing(lines, marked, describe) {
  const start = Math.max(0, marked - LISTED_AROUND);
  const shown = lines.slice(start, Math.max(marked, 0) + LISTED_AROUND);
  const line = (item, i) => (start + i === marked ? tag("mark", "", describe(item, start + i)) : describe(item, start + i) + "\n");
  return tag("pre", "", start ? "…\n" : "", shown.map(line), start + shown.length < lines.length && "…");
}

const padded = (value, width) => String(value).padStart(width);

function bytecode(step, events) {
  const method = methods.get(step.id);
  const current = method.code.findIndex((line) => line.offset === step.offset);
  const caught = events.find((event) => event.event === "catch" && event.depth === step.depth);
  const handler = (row, index) => `row ${index}: ${row.catches} from ${row.start} to ${row.end} leads to ${row.handler}`;
  return tag("div", "",
    identified("bytecode", part(step.method, listing(method.code, current, (line) => `${padded(line.offset, 5)}: ${line.instruction}`))),
    method.handlers.length > 0 && identified("handlers", part("Exception table", listing(method.handlers, caught?.row ?? -1, handler))),
    registers.has(step.method) && registerCode(registers.get(step.method), step));
}

function registerCode(routine, step) {
  const sizes = `${number(routine.bytecode_instructions)} instructions of bytecode make ${number(routine.code.length)}`;
  const counts = "bytecode_dispatches" in routine
    ? `${number(routine.bytecode_dispatches)} dispatches become ${number(routine.dispatches)}` : "the run was cut";
  const line = (insn) => `${padded(insn.dispatches, 6)}x ${padded(insn.index, 4)}: ${insn.instruction.padEnd(30)} // ${insn.offset}: ${insn.bytecode}`;
  const current = routine.code.findIndex((insn) => insn.offset === step.offset);
  return identified("registers", part(`Register code: ${sizes}; ${counts}`, listing(routine.code, current, line)));
}

const widthOf = (value) => (value.type === "long" || value.type === "double" ? 2 : 1);

function slotBox(style, first, count, ...content) {
  return tag("div", `slot ${style}`, tag("span", "", count > 1 ? `${first}–${first + count - 1}` : first), tag("div", "", ...content));
}

/** A box for each value and each free slot from `first` up to `limit`. Many free slots in a row share one. */
function slotBoxes(values, earlier, first, limit) {
  const boxes = [];
  let next = first;
  const freeUpTo = (end) => {
    if (end - next > 4) boxes.push(slotBox("free", next, end - next, "unused"));
    else for (; next < end; next++) boxes.push(slotBox("free", next, 1));
  };
  const known = new Set(earlier?.map((value) => `${value.slot} ${value.value}`));
  for (const value of values) {
    freeUpTo(value.slot);
    const style = [widthOf(value) > 1 && "wide", earlier && !known.has(`${value.slot} ${value.value}`) && "changed"];
    const about = tag("small", "", [value.type, value.name].filter(Boolean).join(" "));
    boxes.push(slotBox(style.filter(Boolean).join(" "), value.slot, widthOf(value), code(value.value), about));
    next = value.slot + widthOf(value);
  }
  freeUpTo(limit);
  return boxes;
}

const leftOut = (values) => values.length > MOST_SLOTS && tag("p", "quiet", `and ${number(values.length - MOST_SLOTS)} more`);

function locals(step) {
  const limit = step.locals[MOST_SLOTS]?.slot ?? step.max_locals;
  const boxes = slotBoxes(step.locals.slice(0, MOST_SLOTS), step.before?.locals, 0, limit);
  return identified("locals", part(`Locals: ${step.locals_used} of ${step.max_locals}`, boxes, leftOut(step.locals)));
}

function operands(step) {
  const top = step.stack.slice(-MOST_SLOTS);
  const boxes = slotBoxes(top, step.before?.stack, top[0]?.slot ?? 0, step.max_stack).reverse();
  return identified("stack", part(`Operand stack: ${step.stack_used} of ${step.max_stack}`, boxes, leftOut(step.stack)));
}

function callStack(step, shown) {
  const frames = [];
  for (let frame = step; frame && frames.length < MOST_FRAMES; frame = frame.below) {
    const where = [`offset ${frame.offset}`, "line" in frame && `${methods.get(frame.id).source ?? "line"}:${frame.line}`];
    const button = tag("button", frame === shown ? "shown" : "", code(frame.method), tag("span", "quiet", where.filter(Boolean).join(", ")));
    button.onclick = () => draw(step, frame);
    frames.push(button);
  }
  const rest = step.depth > frames.length && tag("p", "quiet", `and ${counted(step.depth - frames.length, "frame")} below`);
  return identified("calls", part(`Call stack of thread ${step.thread}`, frames, rest));
}

const toCaller = (event) => (event.caller ? [" to ", code(event.caller), ` at ${event.caller_offset}`] : []);
const thrown = (event) => [code(event.exception), event.message ? ` (${event.message})` : ""];
const eventViews = {
  call: (event) => facts([["Reference", event.reference], ["Resolved", event.resolved], ["Receiver", event.receiver],
    ["Selected", event.selected ?? "nothing"]].map(([name, value]) => [name, value && code(value)])),
  return: (event) => tag("p", "", "Returns ", event.value && code(event.value), toCaller(event)),
  catch: (event) => tag("p", "", thrown(event), ` matches row ${event.row} of `, code(event.method), `, and goes to ${event.handler}`),
  unwind: (event) => tag("p", "bad", thrown(event), " leaves ", code(event.method), toCaller(event)),
  collected: (event) => tag("p", "quiet", `Object #${event.object} is collected`),
};

function consequences(step) {
  const views = step.events.slice(0, MOST_FRAMES).map((event) => eventViews[event.event]?.(event));
  if (step.bootstrap) views.unshift(facts([["Bootstrap", code(step.bootstrap)]]));
  const rest = step.events.length > MOST_FRAMES && tag("p", "quiet", `and ${number(step.events.length - MOST_FRAMES)} more`);
  return identified("events", views.length ? part("This instruction", views, rest) : tag("div", ""));
}

const view = identified("view", tag("div", ""));
const position = identified("position", tag("span", ""));
const slider = fill(tag("input", ""), { type: "range", min: 0, max: steps.length - 1, "aria-label": "Step" }, []);
let current;

/** Draws the thread as it is before `step`, with the frame of `shown` open. */
function draw(step, shown) {
  current = step;
  slider.value = step.index;
  position.textContent = `step ${number(step.index + 1)} of ${number(steps.length)}`;
  view.replaceChildren(tag("div", "", callStack(step, shown), consequences(step)), bytecode(shown, step.events), locals(shown), operands(shown));
  for (const mark of view.querySelectorAll("mark")) mark.parentNode.scrollTop = mark.offsetTop - mark.parentNode.clientHeight / 2;
}

function goTo(step) {
  if (!step) return;
  draw(step, step);
  history.replaceState(null, "", `#${step.index + 1}`);
}

/** The nearest step of this thread, in one direction, that is no deeper than `depth`. */
function nearest(direction, depth) {
  let step = current;
  do step = steps[step.index + direction];
  while (step && (step.thread_id !== current.thread_id || step.depth > depth));
  return step;
}

const moves = [
  ["First", "Home", "Home", () => steps[0]],
  ["Back over", "ArrowUp", "↑", () => nearest(-1, current.depth)],
  ["Back", "ArrowLeft", "←", () => steps[current.index - 1]],
  ["Forward", "ArrowRight", "→", () => steps[current.index + 1]],
  ["Over", "ArrowDown", "↓", () => nearest(1, current.depth)],
  ["Out", "o", "O", () => nearest(1, current.depth - 1)],
  ["Last", "End", "End", () => steps.at(-1)],
];

function ending() {
  const [cut] = recordsOf("cut");
  const [end] = recordsOf("end");
  const limits = (record) => [code(record.method), record.max_stack, record.needed_stack, record.reached_stack,
    record.max_locals, record.needed_locals, record.reached_locals, record.steps];
  return tag("section", "",
    tag("h2", "", cut ? `The trace is cut after ${counted(cut.steps, "step")}` : `The run ${end.ending}${"status" in end ? ` with status ${end.status}` : ""}`),
    table(["Method", "max_stack", "needed", "reached", "max_locals", "needed", "reached", "Steps"], recordsOf("summary").map(limits)),
    end.output && part("Output", tag("pre", "", end.output)),
    end.errors && part("Errors", tag("pre", "", end.errors)));
}

const buttons = moves.map(([name, , label, move]) => Object.assign(tag("button", "", name, tag("kbd", "", label)), { onclick: () => goTo(move()) }));
const goToAddress = () => goTo(steps[location.hash.slice(1) - 1] ?? steps[0]);
fill(document.querySelector("main"), {}, [tag("header", "", tag("h1", "", "jvmdiff trace"), buttons, slider, position), view, ending()]);
slider.oninput = () => goTo(steps[slider.value]);
addEventListener("hashchange", goToAddress);
addEventListener("keydown", (event) => {
  const move = moves.find(([, key]) => key.toLowerCase() === event.key.toLowerCase());
  if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  goTo(move[3]());
});
goToAddress();
