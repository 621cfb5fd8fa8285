"""An author's tools: new files, differences, exports, examples and audits."""
