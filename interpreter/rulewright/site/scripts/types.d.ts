// What the builder writes at the top of the service worker, and what passes between the workers.
type Part = { file: string; size: number; integrity: string; type: string; isGuarded: boolean; isForPrinting: boolean };
declare const BUILD: { name: string; parts: Record<string, Part>; sections: string[]; headers: Record<string, string> };
type Asked = { id: string; method: string; address: string; headers: Record<string, string>; body: Blob };
type StoredFile = { content: Uint8Array | null; changed: number };
