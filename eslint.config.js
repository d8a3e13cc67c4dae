import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".*/", "build/", "dist/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Danmaku are strangers' text: use textContent.",
        })),
      ],
    },
  },
  { files: ["extension/**/*.js", "tests/**/*.js"], rules: { "max-len": ["error", { code: 110 }] } },
  // tsc resolves the names that content scripts share through their global scope.
  { files: ["extension/**"], rules: { "no-undef": "off" } },
  {
    files: ["extension/content/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: ":matches(ClassDeclaration, ClassExpression)[superClass.name=/Event|Element/]",
          message: "In Firefox, a content script's subclass of a DOM class loses its methods. See emitter.js.",
        },
      ],
    },
  },
  {
    files: ["extension/site.js", "extension/page/**", "extension/content/**", "tests/browser/**"],
    languageOptions: { sourceType: "script" },
    rules: { strict: ["error", "global"] },
  },
];
