import js from "@eslint/js";
import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["test-results", "playwright-report"] },
  js.configs.recommended,
  {
    files: ["examples/**/*.js"],
    languageOptions: { globals: { document: "readonly", URL: "readonly", window: "readonly" } },
  },
  {
    files: ["**/*.ts"],
    extends: typescript.configs.strictTypeChecked,
    languageOptions: { parserOptions: { projectService: true } },
  },
);
