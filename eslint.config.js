import js from "@eslint/js";
import ts from "typescript-eslint";

const globals = (names) => Object.fromEntries(names.split(" ").map((name) => [name, "readonly"]));

export default ts.config(
  js.configs.recommended,
  {
    files: ["client/web/page/*.ts"],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    // A test's functions run in Node or in the page.
    files: ["tests/**/*.{js,cjs}"],
    languageOptions: {
      globals: globals(
        "Buffer URL console fetch performance process setTimeout setInterval clearInterval " +
          "AudioContext DataTransfer DragEvent File HTMLCanvasElement RTCPeerConnection " +
          "document indexedDB localStorage navigator requestAnimationFrame window",
      ),
    },
  },
);
