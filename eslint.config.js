import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores([".tools", "dist", "pkg", "static/types", "tests-wasm/released", "**/target"]),
  js.configs.recommended,
  typescript.configs.strict,
  {
    rules: {
      // The type checker knows each file's globals.
      "no-undef": "off",
    },
  },
  {
    files: ["**/*.ts"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
);
