// A worker that lives only to keep Python's memory. If the browser has no room for that, visits are merely slower.
import { remember } from "./remembering.js";

remember().catch(console.warn).finally(close);
