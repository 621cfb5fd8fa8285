// The text view in CodeMirror. Its colours, problems, completions and hovers all come from the server.
import * as cm from "./codemirror.js";
import { $, element, parsed, post, root } from "./common.js";
import { settled, type } from "./studio-draft.js";
import { indentAfter } from "./studio-text.js";

/** @type {import("@codemirror/state").StateEffectType<import("@codemirror/view").DecorationSet>} */
const recolour = cm.StateEffect.define();
const colours = cm.StateField.define({
  create: () => cm.Decoration.none,
  update: (marks, change) => change.effects.find((effect) => effect.is(recolour))?.value ?? marks.map(change.changes),
  provide: (field) => cm.EditorView.decorations.from(field),
});

/**
 * The server counts characters, and a browser counts the halves of some.
 * @param {import("@codemirror/state").Line} line
 * @param {number} column
 */
const offsetIn = (line, column) => line.from + [...line.text].slice(0, column).join("").length;

/**
 * @param {string} question
 * @param {import("@codemirror/state").EditorState} state
 * @param {number} at
 */
async function ask(question, state, at) {
  const line = state.doc.lineAt(at);
  const place = { line: String(line.number), column: String([...line.text.slice(0, at - line.from)].length) };
  await settled();
  const reply = post(`${root}/studio/${question}`, new URLSearchParams({ text: state.doc.toString(), ...place }));
  return reply.then((response) => response.json(), () => null);
}

/** @param {import("@codemirror/autocomplete").CompletionContext} context */
async function completions({ state, pos, explicit }) {
  const line = state.doc.lineAt(pos);
  const reply = (explicit || line.text.slice(0, pos - line.from).trim()) && (await ask("complete", state, pos));
  if (!reply) return null;
  const options = reply.offers.map((/** @type {any} */ { label, detail, text, snippet }) =>
    snippet ? cm.snippetCompletion(snippet, { label }) : { label, detail, apply: text || label });
  return { from: offsetIn(line, reply.start), options, filter: false };
}

const hovers = cm.hoverTooltip(async ({ state }, pos) => {
  const html = (await ask("explain", state, pos))?.html;
  return html ? { pos, above: true, create: () => ({ dom: element("div", { className: "hover" }, parsed(html)) }) } : null;
});

/** @param {import("@codemirror/view").EditorView} view */
function newLine(view) {
  const { from } = view.state.selection.main;
  const line = view.state.doc.lineAt(from);
  view.dispatch(view.state.replaceSelection(`\n${indentAfter(line.text.slice(0, from - line.from))}`), { scrollIntoView: true });
  return true;
}

/**
 * @param {import("@codemirror/state").Text} doc
 * @param {any} mark
 * @returns {import("@codemirror/lint").Diagnostic}
 */
function diagnostic(doc, { severity, message, place: [, number, column, width], page, mend }) {
  const line = doc.line(Math.min(number, doc.lines));
  const actions = [{ name: "Help", apply: (/** @type {import("@codemirror/view").EditorView} */ view) => void (view && open(`${root}/manual/${page}`, "manual")) }];
  if (mend) {
    const [from, to] = [mend.start, mend.end].map((at) => offsetIn(line, at));
    actions.unshift({ name: mend.title, apply: (view) => void (view.state.doc.eq(doc) && view.dispatch({ changes: { from, to, insert: mend.text } })) });
  }
  return { from: offsetIn(line, column - 1), to: width ? offsetIn(line, column - 1 + width) : line.to, severity, message, actions };
}

/** @returns {import("./studio-text.js").TextView} */
export function editorView() {
  const box = $("#text textarea");
  box.hidden = true;
  box.ariaLabel = null;
  const view = new cm.EditorView({
    parent: $("#text"),
    doc: box.value,
    extensions: [
      cm.lineNumbers(),
      cm.lintGutter(),
      cm.history(),
      cm.highlightActiveLine(),
      cm.autocompletion({ override: [completions], selectOnOpen: false, icons: false }),
      cm.keymap.of([{ key: "Enter", run: newLine }, ...cm.defaultKeymap, ...cm.historyKeymap, ...cm.searchKeymap, ...cm.lintKeymap]),
      cm.EditorView.lineWrapping,
      cm.EditorView.contentAttributes.of({ "aria-label": "Your rules" }),
      cm.EditorView.updateListener.of(({ docChanged, state }) => docChanged && String(state.doc) !== box.value && type(String(state.doc))),
      colours,
      hovers,
    ],
  });
  return {
    setText(text) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
    },
    goTo(number) {
      const line = view.state.doc.line(Math.min(number, view.state.doc.lines));
      view.dispatch({ selection: { anchor: line.from, head: line.to }, scrollIntoView: true });
      view.focus();
    },
    show({ text, colours: lines, marks }) {
      const { doc } = view.state;
      if (!lines || text !== String(doc)) return;
      const spans = lines.flatMap((/** @type {[number, number, string][]} */ line, /** @type {number} */ at) =>
        line.map(([start, end, scope]) => cm.Decoration.mark({ class: `as-${scope}` }).range(offsetIn(doc.line(at + 1), start), offsetIn(doc.line(at + 1), end))));
      view.dispatch({ effects: recolour.of(cm.Decoration.set(spans, true)) }, cm.setDiagnostics(view.state, marks.map((/** @type {any} */ mark) => diagnostic(doc, mark))));
    },
  };
}
