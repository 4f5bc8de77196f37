// For scripts/lint, which runs it from the top of the tree.

const css = require("@eslint/css").default;
const js = require("@eslint/js");

const readonly = (...names) => Object.fromEntries(names.map((name) => [name, "readonly"]));

module.exports = [
  { files: ["**/*.js"], ...js.configs.recommended },
  { files: ["**/*.js"], rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  {
    // These share one scope, in which tsc finds the names that are not defined.
    files: ["tools/**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  {
    files: ["test/**/*.js", "scripts/**/*.js"],
    languageOptions: {
      sourceType: "commonjs",
      globals: readonly("Chart", "console", "document", "getComputedStyle", "process", "window"),
    },
  },
  {
    files: ["**/*.css"],
    language: "css/css",
    ...css.configs.recommended,
    // Older browsers draw their own outline, and let line numbers be selected.
    rules: { ...css.configs.recommended.rules, "css/use-baseline": "off" },
  },
];
