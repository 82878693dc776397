// Matches typed text to places. It forgives what the join forgives (text/names.py), and a little more.

/** @import {Atlas} from "./atlas.js" */

const MOST_MATCHES = 8;
/** @type {Record<string, string>} */
const PLAIN_LETTERS = {
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  æ: "ae",
  œ: "oe",
  ß: "ss",
  ς: "σ",
  ى: "ي",
  ی: "ي",
  ک: "ك",
  ة: "ه",
  "\u0901": "\u0902",
};
// Accents, the optional vowels of Arabic and Hebrew, the nukta, the tatweel, and characters that do not show.
const IGNORED = /[\u0300-\u036f]|[\u064b-\u0655]|[\u05b0-\u05bc]|\u093c|\u0640|\p{Cf}|[ʼʻʿʾ]/gu;

/** The words of a name, without case, accents or punctuation. @param {string} text */
function wordsOf(text) {
  const letters = text.normalize("NFKD").toLowerCase().replace(IGNORED, "").replaceAll("&", " and ");
  const plain = letters.replace(/[^ -~]/g, (letter) => PLAIN_LETTERS[letter] ?? letter).normalize("NFC");
  return plain.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** Without what a spreadsheet does to a code. @param {string} text */
const unpadded = (text) => text.replace(/^0*(\d+?)(?:\.0+)?$/, "$1").toLowerCase();

/** A name run together, whole and without words such as "District". @param {string} text @param {{words: Set<string>, ending: RegExp}} designators */
function formsOf(text, designators) {
  const words = wordsOf(text);
  const whole = words.join("") || text.trim();
  const kept = words.filter((word) => !designators.words.has(word)).map((word) => word.replace(designators.ending, ""));
  return { whole, kept, bare: kept.join("") || whole };
}

/** From 0 for the same name, or -1 for no likeness. @param {ReturnType<formsOf>} name @param {ReturnType<formsOf>} wanted */
function distance(name, wanted) {
  if (name.whole === wanted.whole) return 0;
  if (name.bare === wanted.bare) return 1;
  if (name.whole.startsWith(wanted.whole) || name.bare.startsWith(wanted.bare)) return 2;
  const parts = wanted.kept.length ? wanted.kept : [wanted.whole];
  return parts.every((part) => name.whole.includes(part)) ? 3 : -1;
}

/** The places that fit best, the closest first. @param {Atlas} atlas @param {string} typed */
export function matchingPlaces(atlas, typed) {
  const { keys, designators, designatorEndings } = atlas.about;
  const ignored = atlas.remember("designators", () => ({
    words: new Set(designators.flatMap(wordsOf)),
    ending: new RegExp(`(?<=..)[${designatorEndings}]$`, "u"),
  }));
  const names = atlas.remember("names", () =>
    keys.map((key, place) => ({ ...formsOf(atlas.name(place), ignored), code: unpadded(key) })),
  );
  /** @type {number[][]} */
  const tiers = [[], [], [], []];
  // A place may have a name in each of two languages.
  for (const text of new Set([typed, ...typed.split("/")].filter((half) => half.trim()))) {
    const [wanted, code] = [formsOf(text, ignored), unpadded(text.trim())];
    names.forEach((name, place) => {
      const tier = tiers[name.code === code ? 0 : distance(name, wanted)];
      if (tier?.length < MOST_MATCHES) tier.push(place);
    });
  }
  return [...new Set(tiers.flat())].slice(0, MOST_MATCHES);
}
