import js from "@eslint/js";

// The scripts share one scope in the page. The type checker sees them together, so it checks names.
const rules = { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] };

export default [js.configs.recommended, { ignores: ["eslint.config.js"], languageOptions: { sourceType: "script" }, rules }];
