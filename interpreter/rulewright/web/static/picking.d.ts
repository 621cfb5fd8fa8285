// What the checked scripts use of picking.js, which is not checked itself.
export function refresh(): void;
export function unpick(): void;
