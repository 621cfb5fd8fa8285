// Finds the passages that a search means, and the one that states a rule.
import { folded, slug } from "./book-passages.js";

/** @typedef {import("./book-passages.js").Passage} Passage */
/** @typedef {{ name: string, kind: string, words: string[], quotations: string[], headings: string[], linked: string }} Clues */

const WORD = /[\p{L}\p{N}]+(?:['’][\p{L}\p{N}]+)*/gu;
const [BEFORE, EXCERPT] = [40, 130];
// No word counts for more than this, or one odd word in a message would decide.
const RAREST = 4;
const SMALL_WORDS = "a an and as at be by cannot for from has have in is it its must no not of on or out so take than that the this to with";

export class Finder {
  /**
   * @param {Passage[]} passages
   * @param {[string, string][]} respellings Patterns and their replacements, which leave a word's stem.
   */
  constructor(passages, respellings) {
    this.respellings = respellings.map(([from, to]) => ({ from: new RegExp(from, "g"), to }));
    /** @type {Map<string, string>} */
    this.known = new Map();
    this.entries = passages.map((passage) => {
      const stems = this.stems(passage.text);
      return { passage, held: new Set(stems), stemmed: ` ${stems.join(" ")} `, key: folded(passage.text) };
    });
    /** @type {Map<string, number>} */
    this.holders = new Map();
    for (const { held } of this.entries) for (const word of held) this.holders.set(word, (this.holders.get(word) ?? 0) + 1);
  }

  /** @param {string} word */
  stem(word) {
    const stem = this.known.get(word) ?? this.respellings.reduce((left, { from, to }) => left.replace(from, to), folded(word));
    this.known.set(word, stem);
    return stem;
  }

  /** @param {string} text */
  stems(text) {
    return (text.match(WORD) ?? []).map((word) => this.stem(word));
  }

  /**
   * Those with every word or, if there are none, those with any. A word may be half typed.
   * @param {string} typed
   */
  search(typed) {
    const words = folded(typed).match(WORD) ?? [];
    const phrase = ` ${this.stems(typed).join(" ")} `;
    const scored = this.entries.map(({ passage, held, stemmed, key }) => {
      const found = words.filter((word) => held.has(this.stem(word)) || key.includes(word)).length;
      const isWhole = found > 0 && found === words.length;
      const asTitle = 1 + (isWhole ? 20 : 0) + (stemmed === phrase ? 40 : 0) + (key === folded(typed) ? 40 : 0);
      const points = found + (stemmed.includes(phrase) ? 10 : 0) + (passage.isTitle ? asTitle : 0);
      return { passage, found, isWhole, points };
    }).filter(({ found }) => found);
    const whole = scored.filter(({ isWhole }) => isWhole);
    return (whole.length ? whole : scored).sort((one, other) => other.points - one.points).map(({ passage }) => passage);
  }

  /**
   * @param {Passage} passage
   * @param {string} typed
   */
  excerpt({ text }, typed) {
    const sought = this.stems(typed);
    const first = [...text.matchAll(WORD)].find(([word]) => sought.some((stem) => this.stem(word).startsWith(stem)));
    const start = Math.max(0, (first?.index ?? 0) - BEFORE);
    return `${start ? "…" : ""}${text.slice(start, start + EXCERPT)}${text.length > start + EXCERPT ? "…" : ""}`;
  }

  /**
   * The rule itself if it is printed, or the heading that it links to. Otherwise the paragraph that best fits the clues, which is a guess.
   * @param {Clues} rule
   */
  stating(rule) {
    const headings = new Set(rule.headings.map(slug));
    const printed = this.entries.map(({ passage }) => passage).filter(({ lead }) => lead && slug(lead) === slug(rule.name));
    if (printed.length) return printed.find(({ heading }) => headings.has(slug(heading))) ?? printed[0];
    const linked = this.entries.find(({ passage }) => rule.linked && passage.isTitle && slug(passage.text) === slug(rule.linked));
    if (linked) return linked.passage;

    const small = this.stems(SMALL_WORDS);
    const telling = (/** @type {string} */ text) => [...new Set(this.stems(text))].filter((word) => !small.includes(word));
    const [name, words] = [telling(rule.name), telling([rule.name, ...rule.words].join(" "))];
    const phrase = (/** @type {string} */ text) => ` ${this.stems(text).join(" ")} `;
    const quotations = rule.quotations.map(phrase).filter((each) => each.trim().includes(" "));
    const pairs = new Set([rule.name, ...rule.words].map(telling).flatMap((run) => run.slice(1).map((word, at) => ` ${run[at]} ${word} `)));
    /** @type {(sought: string[], held: Set<string>) => number} */
    const shared = (sought, held) => sought.filter((word) => held.has(word))
      .reduce((sum, word) => sum + Math.min(RAREST, Math.log(this.entries.length / (this.holders.get(word) ?? 1))), 0);

    const scored = this.entries.filter(({ passage }) => isProse(passage)).map(({ passage, held, stemmed }) => {
      const titles = new Set(this.stems(`${passage.title} ${passage.chapter}`));
      let points = shared(words, held) + shared(name, held) + 0.7 * (shared(name, titles) + shared(words, titles));
      points += 4 * [...pairs].filter((pair) => stemmed.includes(pair)).length;
      if (points && quotations.some((each) => stemmed.includes(each))) points += 9;
      if (headings.has(slug(passage.heading))) points *= 1.3;
      // A section opens with its rule, and an entry or a ruling is more often an exception to it.
      if (passage.node.closest(".stat-block, .callout")) points *= 0.65;
      else if (passage.address.endsWith(".1")) points *= 1.25;
      return { passage, points };
    });
    return scored.filter(({ points }) => points).sort((one, other) => other.points - one.points)[0]?.passage;
  }
}

/** @param {Passage} passage */
const isProse = ({ node, isTitle }) => !isTitle && node.matches("p") && !node.closest(".example");
