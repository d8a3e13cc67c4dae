import js from "@eslint/js";
import globals from "globals";

// Content scripts that a manifest names cannot be modules. Each of these stands alone.
const CLASSIC_SCRIPTS = ["extension/page/**", "extension/content/loader.js"];

/** Keeps a folder from importing any of these others. */
const importsNone = (folder, ...others) => ({
  files: [`extension/${folder}/**`],
  rules: { "no-restricted-imports": ["error", { patterns: others.map((other) => `**/${other}/**`) }] },
});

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
  { files: ["extension/**"], languageOptions: { globals: { chrome: "readonly" } } },
  importsNone("shared", "content", "worker", "ui"),
  importsNone("worker", "content", "ui"),
  importsNone("ui", "content", "worker"),
  importsNone("content", "worker", "ui"),
  importsNone("content/widgets", "worker", "ui", "surfaces"),
  importsNone("content/core", "worker", "ui", "surfaces", "widgets"),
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
    files: [...CLASSIC_SCRIPTS, "tests/support/browser/**"],
    languageOptions: { sourceType: "script" },
    rules: { strict: ["error", "global"] },
  },
  { files: CLASSIC_SCRIPTS, rules: { "no-implicit-globals": ["error", { lexicalBindings: true }] } },
];
