// The loop tree as an icicle chart: each loop under those that hold or call it,
// as wide as its time.

/** @typedef {{node: TreeNode | null, total: number, parent: Branch | null, children: Branch[]}} Branch */

/** Of the chart's width; a narrower loop shows only after zooming in. */
const LEAST_WIDTH = 0.003;

/** @param {RunReport} report */
function growTree({ tree, run }) {
  /** @type {Branch[]} */
  const path = [{ node: null, total: run.cpu_s ?? 0, parent: null, children: [] }];
  for (const node of tree) {
    const parent = path[node.depth];
    path[node.depth + 1] = { node, total: node.total_s, parent, children: [] };
    parent.children.push(path[node.depth + 1]);
  }
  return path[0];
}

/** @param {Run} run */
function treeView(run) {
  const root = growTree(run.report);
  const frame = el("div", { class: "icicle" });
  const caption = el("p", { role: "status" });

  /** @param {Branch} branch */
  function describe({ node, total }) {
    const share = `${duration(total)}, ${percentage((100 * total) / root.total)} of the CPU time`;
    return node ? `in ${node.function}: ${share}; ${duration(node.self_s)} of it its own` : share;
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
    // A narrow bar has room for the line alone, or for nothing.
    const short = width < 0.03 ? "" : label.slice(label.lastIndexOf(":"));
    const button = el(
      "button",
      {
        type: "button",
        class: node ? vectorKind(node.vector) : "root",
        "aria-label": label,
        "data-tip": `${label} ${describe(branch)}`,
        "aria-current": branch === zoomed && "true",
      },
      width < 0.1 ? short : [el("b", {}, label), ` ${share} ${node?.function ?? ""}`],
    );
    button.addEventListener("click", () => {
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

  /** @param {Branch} zoomed */
  function zoom(zoomed) {
    const above = [];
    for (let outer = zoomed.parent; outer; outer = outer.parent) above.unshift(bar(outer, zoomed));
    fill(frame, [above, subtree(zoomed, zoomed)]);
    const { node } = zoomed;
    fill(
      caption,
      node
        ? [run.link(run.loopAt.get(node.loop), node.label), ` ${describe(zoomed)}`]
        : "Choose a loop to zoom in on it, and for the link to its page.",
    );
  }

  zoom(root);
  return card(
    "Loops under those that hold or call them",
    caption,
    frame,
    aside(
      badge("good", "vectorized"),
      badge("warn", "not vectorized"),
      badge("plain", "outer loop"),
      " Width is CPU time over all threads. What a loop's children leave free is its own.",
    ),
  );
}
