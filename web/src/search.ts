/** The site's search page. All that it can find is written into it. */

/*!
 * Includes MiniSearch, Copyright 2022 Luca Ongaro; stemmer, Copyright (c) 2014 Titus Wormer; and stopword,
 * Copyright (c) 2015 - 2022 Fergus McDowall. All are under the MIT licence, as atwood is.
 */

import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import { eng } from "stopword/dist/stopword.esm.mjs";
import { one } from "./dom.ts";

const MAX_SHOWN = 40, BEFORE = 60, EXCERPT = 220;
const WORD = /[\p{L}\p{N}\p{M}_]+(?:-\p{L}+)*(?:['’]s\b)?/gu;
const COMMON = new Set<string>([...eng, "does", "why", "when"]);

/** The manual's spelling of an American word. */
const british = (word: string) =>
  word.replace(/(cent|met|lit)er(?=s?$)/, "$1re").replace(/(col|behavi|neighb)or/, "$1our")
    .replace(/(?<=\w{3}[iy])z(?=e|ing|ation)/, "s");

/** A word's stem, without case or accents; or nothing for a word such as "the". */
function term(word: string): string | null {
  const plain = word.normalize("NFD").replace(/\p{M}|['’]s$/gu, "").toLowerCase();
  return COMMON.has(plain) ? null : stemmer(british(plain));
}

/** A word such as four-bar or break_force is found whole, with no hyphen, and by each of its parts. */
const termsOf = (word: string, joint = /[-_]/) =>
  [...new Set([word.replaceAll("-", ""), ...word.split(joint)])].flatMap((each) => term(each) || []);

const rows: string[][] = JSON.parse(one("#index").textContent!);
const entries = rows.map(([address, where, title, text], id) => ({ id, address, where, title, text }));
type Entry = typeof entries[number];

const index = new MiniSearch<Entry>({
  fields: ["title", "where", "text"],
  tokenize: (text) => text.match(WORD) ?? [],
  processTerm: (word) => termsOf(word),
  searchOptions: {
    processTerm: (word) => termsOf(word, /-/), // a field's name is sought only whole
    boost: { title: 3, where: 0.5 },
    prefix: (word, k, words) => k === words.length - 1 && word.length > 1, // it may still be being typed
    fuzzy: (word) => word.length > 4 && 0.2,
  },
});
index.addAll(entries);

/** The text from a little before the first of the terms, with each of them marked. */
function excerpt({ text }: Entry, terms: string[]): (Node | string)[] {
  const hits = [...text.matchAll(WORD)].filter(([word]) => termsOf(word).some((each) => terms.includes(each))),
    first = hits[0]?.index ?? 0;
  const start = first > BEFORE ? text.lastIndexOf(" ", first - BEFORE) + 1 : 0;
  const end = Math.min(Math.max(text.indexOf(" ", start + EXCERPT), 0) || Infinity, text.length);
  let at = start;
  const pieces = hits.filter((hit) => hit.index < end).flatMap(({ 0: textContent, index }) => {
    const before = text.slice(at, index);
    at = index + textContent.length;
    return [before, Object.assign(document.createElement("mark"), { textContent })];
  });
  return [start ? "… " : "", ...pieces, text.slice(at, end), end < text.length ? " …" : ""];
}

function result(entry: Entry, terms: string[]): Node {
  const item = document.importNode(one<HTMLTemplateElement>("template").content, true);
  one<HTMLAnchorElement>("a", item).href = entry.address;
  one("small", item).append(entry.where);
  one("h2", item).append(entry.title);
  one("p", item).append(...excerpt(entry, terms));
  return item;
}

function show(query: string) {
  const found = index.search(query);
  const count = found.length > MAX_SHOWN ? `The best ${MAX_SHOWN} of ${found.length}` : found.length || "No";
  one("#count").textContent = query.trim() ? `${count} result${found.length === 1 ? "" : "s"}` : "";
  one("#results").replaceChildren(...found.slice(0, MAX_SHOWN).map(({ id, terms }) => result(entries[id], terms)));
}

const input = one<HTMLInputElement>("input");
input.value = new URLSearchParams(location.search).get("q") ?? "";
input.oninput = () => show(input.value);
addEventListener("pageshow", () => show(input.value)); // after Back, the browser puts back what was typed
