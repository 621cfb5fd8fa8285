// What the checked scripts use of common.js, which is not checked itself.
export function $(selector: string, within?: ParentNode): any;
export function $$(selector: string, within?: ParentNode): any[];
export function on(type: string, selector: string, handle: (target: any, event: any) => unknown): void;
export function toast(text: string, isError?: boolean): void;
export const memory: { get(key: string): string | null; set(key: string, value: string | null): void; keys(): string[] };
export const root: string;
export function fieldsOf(form: HTMLFormElement, submitter?: HTMLElement | null): URLSearchParams;
export function request(address: string, options?: RequestInit): Promise<Response>;
export function post(address: string, body: BodyInit): Promise<Response>;
export function parsed(html: string): DocumentFragment;
export function morph(old: Element, fresh: ParentNode): void;
export function element(tag: string, properties: object, ...children: (Node | string)[]): any;
export function choose(title: string, lines: string[], labels: string[]): Promise<string>;
export function send(form: HTMLFormElement, address: string): Promise<any>;
export function saveAs(response: Response): Promise<boolean>;
export function shareable(address: string): string;
export function makeLinksShareable(page: Document): void;
