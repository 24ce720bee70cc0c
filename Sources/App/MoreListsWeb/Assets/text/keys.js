// @ts-check
// The forms of a name to compare, search and sort by. They follow the server's `Keys`.

const PLAIN = /^[ -~]*$/;
/** A flag's tags and the joiners are matched only to be kept. */
const INVISIBLE = /(\u{1F3F4}[\u{E0020}-\u{E007F}]+|\p{Join_Control}|\p{White_Space})|[\p{DI}\p{Cc}]/gu;
/** @type {Record<string, string>} */
const BASE_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", æ: "ae", œ: "oe", "\u0640": "" };

/**
 * @param {string} text
 * @returns {string} One trimmed line, with single spaces.
 */
export function tidy(text) {
  return text.replace(/\p{White_Space}+/gu, " ").trim();
}

/**
 * Unicode's case folding, which JavaScript lacks. Going by way of capitals gives the same for every
 * letter but the dotless i, and those of Cherokee, which fold to capitals.
 * @param {string} text
 * @returns {string}
 */
function fold(text) {
  return text.replace(/[^ı]/gu, (letter) => letter.toLowerCase().toUpperCase().toLowerCase())
    .replace(/\p{Script=Cherokee}/gu, (letter) => letter.toUpperCase());
}

/**
 * @param {string} text
 * @returns {string} Equal for two names exactly when they count as duplicates.
 */
export function nameKey(text) {
  if (PLAIN.test(text)) return tidy(text.toLowerCase());
  const folded = fold(text.replace(INVISIBLE, "$1").normalize("NFKC")).normalize("NFKC");
  return tidy(folded.replace(/[‘-‛ʼ]/g, "'").replace(/[“-‟]/g, '"').replace(/[‐-―−]/g, "-"));
}

/**
 * @param {string} text
 * @returns {string} The name key without accents and punctuation.
 */
export function searchKey(text) {
  const bare = nameKey(text).normalize("NFD")
    .replace(/\p{Mn}/gu, (mark) => (mark < "\u0900" ? "" : mark))
    .replace(/[øłđðħıæœ\u0640]/g, (letter) => BASE_LETTERS[letter])
    .normalize("NFC");
  return tidy(bare.replace(/(\p{Alphabetic}#)|\p{P}/gu, "$1")) || bare;
}

/** Orders names as a dictionary does, with numbers by value. English has no rules of its own. */
export const compareNames = new Intl.Collator("en", { numeric: true }).compare;

/**
 * Like a function of one text, but works each answer out only once.
 * @param {(text: string) => string} makeKey
 * @returns {(text: string) => string}
 */
function remembering(makeKey) {
  /** @type {Map<string, string>} */
  const known = new Map();
  return (text) => {
    const key = known.get(text) ?? makeKey(text);
    known.set(text, key);
    return key;
  };
}

/** For stored names, which are looked at again at each keystroke. */
export const storedNameKey = remembering(nameKey);
export const storedSearchKey = remembering(searchKey);
