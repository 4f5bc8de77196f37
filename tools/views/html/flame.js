// The flame graph: each function and loop under the one that calls or holds it,
// as wide as its time.

/** @typedef {{node: FlameNode | null, number: number, total: number, parent: Branch | null, children: Branch[]}} Branch */

/** Of the chart's width; a narrower bar shows only after zooming in. */
const LEAST_WIDTH = 0.003;

/**
 * All branches in preorder, the root first.
 * @param {RunReport} report
 */
function growTree({ flame, run }) {
  /** @type {Branch[]} */
  const all = [{ node: null, number: 0, total: run.cpu_s ?? 0, parent: null, children: [] }];
  const path = [all[0]];
  for (const node of flame) {
    const parent = path[node.depth];
    const branch = { node, number: all.length, total: node.total_s, parent, children: [] };
    path[node.depth + 1] = branch;
    parent.children.push(branch);
    all.push(branch);
  }
  return all;
}

/** @param {FlameNode | null} node */
function barKind(node) {
  if (!node) return "root";
  return node.kind === "loop" ? vectorKind(node.vector ?? "") : node.kind;
}

/** @param {Run} run */
function flameView(run) {
  const branches = growTree(run.report);
  const [root] = branches;
  const frame = el("div", { class: "flame" });
  const caption = el("p", { role: "status" });

  /** @param {Branch} branch */
  function describe({ node, total }) {
    const share = `${duration(total)}, ${percentage((100 * total) / root.total)} of the CPU time`;
    if (!node) return `: ${share}`;
    const what = { loop: ` in ${node.function}`, inlined: ", inlined", call: "" }[node.kind];
    return `${what}: ${share}; ${duration(node.self_s)} of it its own`;
  }

  /**
   * @param {Branch} branch
   * @param {Branch} zoomed
   */
  function bar(branch, zoomed) {
    const { node } = branch;
    const label = node?.label ?? "whole run";
    const share = percentage((100 * branch.total) / root.total);
    const width = branch.total / zoomed.total;
    // A loop's narrow bar has room for the line alone.
    const short = node?.kind === "loop" ? label.slice(Math.max(0, label.lastIndexOf(":"))) : label;
    const button = el(
      "button",
      {
        type: "button",
        class: barKind(node),
        "aria-label": label,
        "data-tip": label + describe(branch),
        "aria-current": branch === zoomed && "true",
      },
      width < 0.1 ? width >= 0.03 && short : [el("b", {}, label), ` ${share}`],
    );
    button.addEventListener("click", () => {
      remember({ zoom: branch.number ? String(branch.number) : null });
      zoom(branch);
      /** @type {HTMLElement | null} */ (frame.querySelector("[aria-current]"))?.focus();
    });
    return button;
  }

  /**
   * @param {Branch} branch
   * @param {Branch} zoomed
   * @returns {HTMLElement}
   */
  function subtree(branch, zoomed) {
    const children = branch.children
      .filter((child) => child.total >= LEAST_WIDTH * zoomed.total)
      .map((child) => {
        const element = subtree(child, zoomed);
        element.style.width = `${(100 * child.total) / branch.total}%`;
        return element;
      });
    return el("div", {}, bar(branch, zoomed), el("div", { class: "children" }, children));
  }

  /** @param {FlameNode} node */
  function linkTo({ kind, index, label }) {
    if (kind === "loop") return run.link(run.loopAt.get(index), label);
    return loopsLink(run, kind === "call" ? run.functionAt.get(index) : undefined, label) || label;
  }

  /** @param {Branch} zoomed */
  function zoom(zoomed) {
    const above = [];
    for (let outer = zoomed.parent; outer; outer = outer.parent) above.unshift(bar(outer, zoomed));
    fill(frame, [above, subtree(zoomed, zoomed)]);
    fill(
      caption,
      zoomed.node
        ? [linkTo(zoomed.node), describe(zoomed)]
        : "Choose a bar to zoom in on it, and for the link to its loops.",
    );
  }

  zoom(branches[Number(setting("zoom"))] ?? root);
  return card(
    "Functions and loops, under those that call or hold them",
    caption,
    frame,
    aside(
      badge("call", "function"),
      badge("inlined", "inlined function"),
      badge("good", "vectorized loop"),
      badge("warn", "not vectorized"),
      badge("plain", "outer loop"),
      " Width is CPU time over all threads. What a bar's children leave free is its own.",
    ),
  );
}
