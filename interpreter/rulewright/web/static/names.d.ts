// names.js is not checked, and exports nothing.
export {};
