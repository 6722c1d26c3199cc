// Text as a search compares it: without letter case, width, accents, spaces or underscores.
const STROKED = { "ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "ß": "ss", "æ": "ae", "œ": "oe" };
const folded = (text) =>
  text.normalize("NFKD").toLowerCase()
    .replace(/[\u0300-\u036f\s_]/g, "")
    .replace(/[øłđħıßæœ]/g, (letter) => STROKED[letter]);
