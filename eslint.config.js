import js from "@eslint/js";
import globals from "globals";

const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML", "write"];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["lib/report/page/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...markupSinks.map((property) => ({ property, message: "Repository text must stay text; use dom.js." })),
      ],
    },
  },
  { files: ["tests/page/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
