export * from "../codemirror-parts.js";
